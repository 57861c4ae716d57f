import type { Node, Parser } from "web-tree-sitter";
import { ToolError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { log } from "../base/log.ts";
import { clipChars } from "../text/clip.ts";
import { countableByLf } from "../text/line_endings.ts";
import type { BrokerService, Grammar } from "../threads/broker_messages.ts";
import { compute } from "../threads/compute.ts";
import type { TaskName } from "../threads/compute_messages.ts";
import type { Job } from "../threads/job.ts";
import type { Task } from "../threads/task.ts";
import { indentationFaults } from "./checks/indentation.ts";
import { languageOf } from "./languages.ts";
import { hasScriptBlocks, onlyScripts, scriptGrammar } from "./script_blocks.ts";

export type { Node };
export type GrammarSource = Pick<BrokerService, "parserCode">;

/** Examining a tree cannot be stopped inline, so a longer text goes straight to a Worker. */
const LONGEST_INLINE = 128 * 1024;
const MOST_ERRORS = 100;
const BY_LINES = "Search its text, and read it by lines.";
const CPP_ONLY = /^[ \t]*(namespace\b[\w: \t]*(\{|\r?$)|template[ \t]*<|class[ \t]+\w|(public|private|protected):)/m;

const parsers = new Map<Grammar, Promise<Parser>>();
let runtime: Promise<void> | undefined;

export interface ParseContext {
  broker: GrammarSource;
  job: Job;
}

export interface Code {
  /** The file's name, which tells the language. */
  name: string;
  text: string;
}

export type TreeTask<Input extends Code, Output> = Task<Input, Output | undefined, Parser, GrammarSource>;

/**
 * A task that parses a text and gives the tree to `examine`. The tree is freed afterwards, so no node may outlive it.
 * Rows and columns count from 0, columns in UTF-16 units.
 */
export function treeTask<Output, Input extends Code = Code>(
  name: TaskName,
  examine: (root: Node, language: Grammar, input: Input) => Output,
): TreeTask<Input, Output> {
  return {
    name,
    hint: BY_LINES,
    keepsState: true,
    size: ({ text }) => text.length,
    place: ({ text }) => text.length > LONGEST_INLINE ? "worker" : undefined,
    load: (input, broker) => parserFor(grammarOf(input)!, broker),
    run(input, { loaded: parser, shouldStop }) {
      // A parser that was stopped would otherwise go on from where it was.
      parser.reset();
      const tree = parser.parse(parsedText(input), null, { progressCallback: shouldStop });
      try {
        return tree ? examine(tree.rootNode, grammarOf(input)!, input) : undefined;
      } finally {
        tree?.delete();
      }
    },
  };
}

/** Runs a `treeTask`. Undefined if no grammar fits the name. Throws TOO_LARGE, TIMEOUT or TOOL_UNAVAILABLE. */
export async function examineTree<Input extends Code, Output>(
  { broker, job }: ParseContext,
  task: TreeTask<Input, Output>,
  input: Input,
): Promise<Output | undefined> {
  if (!grammarOf(input)) return undefined;
  checkParsedSize(input.name, input.text.length);
  return await compute(job, task, input, { parserCode: (name) => broker.parserCode(name) });
}

/** What the parser is given. Its offsets and lines are those of the text. */
export function parsedText({ name, text }: Code): string {
  return countableByLf(hasScriptBlocks(name) ? onlyScripts(text) : text);
}

export function grammarOf({ name, text }: Code): Grammar | undefined {
  if (hasScriptBlocks(name)) return scriptGrammar(text);
  const named = languageOf(name);
  if (named === "sql") return undefined;
  return /\.h$/i.test(name) && CPP_ONLY.test(text) ? "cpp" : named;
}

export function checkParsedSize(name: string, size: number): void {
  if (size <= LIMITS.parsedSource.value) return;
  throw new ToolError("TOO_LARGE", `${name} is over ${LIMITS.parsedSource.text}, too large to parse.`, BY_LINES);
}

export function parserFor(grammar: Grammar, broker: GrammarSource): Promise<Parser> {
  const parser = parsers.get(grammar) ?? loadParser(grammar, broker).catch((error) => {
    parsers.delete(grammar);
    throw error;
  });
  parsers.set(grammar, parser);
  return parser;
}

async function loadParser(grammar: Grammar, broker: GrammarSource): Promise<Parser> {
  const [{ Language, Parser }, wasmBinary, code] = await Promise.all([
    import("web-tree-sitter"),
    broker.parserCode("runtime"),
    broker.parserCode(grammar),
  ]);
  // Standard output carries the protocol.
  await (runtime ??= Parser.init({ wasmBinary, print: (text: string) => log("warn", text) }));
  return new Parser().setLanguage(await Language.load(code));
}

/** The first syntax errors, in order, counted from 1. */
export function syntaxErrors(root: Node): { line: number; col: number; reason: string }[] {
  // Only Python's root is called a module.
  const faults = root.hasError ? grammarFaults(root) : root.type === "module" ? indentationFaults(root) : [];
  return Iterator.from(faults).take(MOST_ERRORS).toArray()
    .map(({ node: { startPosition: { row, column } }, reason }) => ({ line: row + 1, col: column + 1, reason }))
    .sort((a, b) => a.line - b.line);
}

/** The innermost nodes at which the grammar gave up. */
function* grammarFaults(root: Node): Generator<{ node: Node; reason: string }> {
  for (let pending = [root], node; (node = pending.pop());) {
    const faulty = node.children.filter((child) => child.hasError || child.isMissing);
    for (const child of faulty.reverse()) pending.push(child);
    if (faulty.length === 0) yield { node, reason: reasonFor(node) };
  }
}

function reasonFor(node: Node): string {
  if (node.isMissing) return `missing ${node.isNamed ? node.type : JSON.stringify(node.type)}`;
  // The start of the text only: what follows may be a secret.
  return `syntax error at ${JSON.stringify(clipChars(/^\s*(\w+|.?)/u.exec(node.text)![1], 20))}`;
}

/** What a parse gives, or undefined if its file is too large or too slow. One such file must not fail a folder. */
export async function unlessTooCostly<T>(parse: Promise<T>): Promise<T | undefined> {
  try {
    return await parse;
  } catch (error) {
    if (error instanceof ToolError && (error.code === "TOO_LARGE" || error.code === "TIMEOUT")) return undefined;
    throw error;
  }
}
