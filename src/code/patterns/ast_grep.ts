// Starts ast-grep's WebAssembly on our tree-sitter runtime and grammars.
import type * as AstGrep from "@ast-grep/wasm";
import type { Parser, Tree } from "web-tree-sitter";
import type { Grammar } from "../../threads/broker_messages.ts";
import { type GrammarSource, parserFor } from "../parse.ts";

export interface Engine {
  api: typeof AstGrep;
  /** Runs `work`, and then frees every tree that ast-grep parsed for it. */
  withTrees<Result>(shouldStop: () => boolean, work: () => Result): Result;
}

/** `$` can start a name in these, so a pattern parses as written. Elsewhere ast-grep puts a letter in its place. */
const TAKES_DOLLAR: readonly Grammar[] = ["javascript", "typescript", "tsx", "java", "bash"];

/** By the `libraryPath` that each was registered with. */
const parsers = new Map<string, Parser>();
let started: Promise<Engine> | undefined;

export async function engineFor(grammar: Grammar, broker: GrammarSource): Promise<Engine> {
  const parser = await parserFor(grammar, broker);
  const engine = await (started ??= start(broker).catch((error) => {
    started = undefined;
    throw error;
  }));
  if (parsers.has(grammar)) return engine;
  parsers.set(grammar, parser);
  const expandoChar = TAKES_DOLLAR.includes(grammar) ? "$" : "µ";
  await engine.api.registerDynamicLanguage({ [grammar]: { libraryPath: grammar, expandoChar } });
  return engine;
}

async function start(broker: GrammarSource): Promise<Engine> {
  const [bindings, code] = await Promise.all([import("@ast-grep/wasm/wasm_bg.js"), broker.parserCode("patterns")]);
  let trees: Tree[] = [];
  let progressCallback = (): boolean => false;
  // Left alone, the bindings would start a second runtime, read grammars from paths, and never free a tree.
  const overrides = {
    __wbg_init_f604c8a8d189a4b9: () => Promise.resolve(),
    __wbg_load_84bbd0ddfe0878c7: (pointer: number, length: number) => {
      const name = new TextDecoder().decode(new Uint8Array(memory.buffer, pointer, length));
      return Promise.resolve(parsers.get(name)!.language);
    },
    __wbg___new_05520503cd263bba() {
      let parser: Parser;
      return {
        get language(): unknown {
          return parser.language;
        },
        setLanguage(language: unknown): void {
          parser = [...parsers.values()].find((known) => known.language === language)!;
        },
        parse(text: string): Tree | null {
          parser.reset();
          const tree = parser.parse(text, null, { progressCallback });
          if (tree) trees.push(tree);
          return tree;
        },
      };
    },
  };
  const imports = { "./wasm_bg.js": { ...bindings, ...overrides } } as unknown as WebAssembly.Imports;
  const { exports } = (await WebAssembly.instantiate(code as Uint8Array<ArrayBuffer>, imports)).instance;
  const memory = exports.memory as WebAssembly.Memory;
  bindings.__wbg_set_wasm(exports);
  (exports.__wbindgen_start as () => void)();
  const api = bindings as unknown as typeof AstGrep;
  await api.initializeTreeSitter();
  return {
    api,
    withTrees(shouldStop, work) {
      progressCallback = shouldStop;
      try {
        return work();
      } finally {
        for (const tree of trees) tree.delete();
        trees = [];
      }
    },
  };
}
