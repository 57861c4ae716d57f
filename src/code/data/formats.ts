// Checkers for data files. Each loads its parser when it is first wanted.
import { lineNumbersAt } from "../../text/positions.ts";
import { defineTask } from "../../threads/task.ts";

export interface SyntaxProblem {
  /** From 1. */
  line: number;
  reason: string;
}

/** Pure, so that it can run inside a task. It may stop at the first problem. */
export type Checker = (text: string) => SyntaxProblem[];

/** In the bundle, a CommonJS package has only its default export. */
export function exportsOf<Module extends object>(module: Module): Module {
  return "default" in module ? { ...module.default as Module, ...module } : module;
}

function firstAt(text: string, found?: { offset: number; reason: string }): SyntaxProblem[] {
  return found ? [{ line: lineNumbersAt(text, [found.offset])[0], reason: found.reason }] : [];
}

export async function jsonChecker({ comments }: { comments: boolean }): Promise<Checker> {
  const { visit, printParseErrorCode } = exportsOf(await import("jsonc-parser"));
  const options = { disallowComments: !comments, allowTrailingComma: comments, allowEmptyContent: comments };
  return (text) => {
    let first: { offset: number; reason: string } | undefined;
    visit(text, {
      onError(code, offset): void {
        first ??= { offset, reason: printParseErrorCode(code).replace(/\B[A-Z]/g, " $&").toLowerCase() };
      },
    }, options);
    return firstAt(text, first);
  };
}

/** The keys that an object of a well-formed text already had, in order. JSON allows them, and the last one wins. */
export const repeatedJsonKeys = defineTask({
  name: "repeated_json_keys",
  hint: "Check a smaller file.",
  size: (text: string) => text.length,
  load: async () => exportsOf(await import("jsonc-parser")).visit,
  run(text, { loaded: visit }): { key: string; offset: number }[] {
    const open: Set<string>[] = [];
    const repeats: { key: string; offset: number }[] = [];
    visit(text, {
      onObjectBegin: () => void open.push(new Set()),
      onObjectEnd: () => void open.pop(),
      onObjectProperty(key, offset): void {
        // People repeat "//" to write comments.
        if (open.at(-1)!.has(key) && key !== "//") repeats.push({ key, offset });
        open.at(-1)!.add(key);
      },
    }, { allowTrailingComma: true });
    return repeats;
  },
});

export async function xmlChecker(): Promise<Checker> {
  const { SaxesParser } = exportsOf(await import("saxes"));
  return (text) => {
    const parser = new SaxesParser();
    let first: SyntaxProblem | undefined;
    let hasDoctype = false;
    parser.on("doctype", () => hasDoctype = true);
    parser.on("error", ({ message }) => {
      // The parser does not read the entities that a DTD declares.
      if (hasDoctype && message.includes("undefined entity")) return;
      first ??= { line: parser.line, reason: message.replace(/^\d+:\d+: /, "") };
    });
    parser.write(text).close();
    return first ? [first] : [];
  };
}

export async function yamlChecker(): Promise<Checker> {
  const { isAlias, parseAllDocuments, visit } = exportsOf(await import("yaml"));
  return (text) => {
    for (const document of parseAllDocuments(text, { prettyErrors: false })) {
      const faults = document.errors.map(({ pos, message }) => ({ offset: pos[0], reason: message }));
      const anchors = new Set<string | undefined>();
      visit(document, {
        Node(_key, node): void {
          if (!isAlias(node)) anchors.add(node.anchor);
          else if (!anchors.has(node.source)) {
            faults.push({ offset: node.range![0], reason: `no anchor &${node.source}` });
          }
        },
      });
      if (faults.length > 0) return firstAt(text, faults[0]);
    }
    return [];
  };
}

export async function tomlChecker(): Promise<Checker> {
  const { parse, TomlError } = exportsOf(await import("smol-toml"));
  return (text) => {
    try {
      parse(text, { integersAsBigInt: true });
      return [];
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      return [{ line: error.line, reason: error.message.split("\n")[0].replace("Invalid TOML document: ", "") }];
    }
  };
}
