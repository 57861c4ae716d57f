import type { Node, Parser, Tree } from "web-tree-sitter";
import { ToolError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { clipChars } from "../text/clip.ts";
import { countableByLf } from "../text/line_endings.ts";
import type { BrokerService, Grammar } from "../threads/broker_messages.ts";
import { indentationFaults } from "./checks/indentation.ts";
import { languageOf } from "./languages.ts";

export type { Node };
export type GrammarSource = Pick<BrokerService, "parserCode">;

const MOST_ERRORS = 100;
const BY_LINES = "Search its text, and read it by lines.";
const CPP_ONLY = /^[ \t]*(namespace\b[\w: \t]*(\{|\r?$)|template[ \t]*<|class[ \t]+\w|(public|private|protected):)/m;

const parsers = new Map<Grammar, Promise<Parser>>();
let runtime: Promise<void> | undefined;

/**
 * Parses a text, and frees the tree when `use` returns, so no node may outlive it. Undefined if no grammar fits the
 * name. Throws TOO_LARGE, TIMEOUT or TOOL_UNAVAILABLE. Rows and columns count from 0, columns in UTF-16 units.
 */
export async function withTree<T>(
  broker: GrammarSource,
  name: string,
  text: string,
  use: (root: Node, language: Grammar) => T,
  timeLimitMs = LIMITS.parseTime.value,
): Promise<T | undefined> {
  const named = languageOf(name);
  if (named === undefined || named === "sql") return undefined;
  checkParsedSize(name, text.length);
  const language = /\.h$/i.test(name) && CPP_ONLY.test(text) ? "cpp" : named;
  const tree = parse(await parserFor(language, broker), countableByLf(text), timeLimitMs);
  if (!tree) throw new ToolError("TIMEOUT", `Parsing ${name} was stopped after ${timeLimitMs / 1000} s.`, BY_LINES);
  try {
    return use(tree.rootNode, language);
  } finally {
    tree.delete();
  }
}

export function checkParsedSize(name: string, size: number): void {
  if (size <= LIMITS.parsedSource.value) return;
  throw new ToolError("TOO_LARGE", `${name} is over ${LIMITS.parsedSource.text}, too large to parse.`, BY_LINES);
}

function parse(parser: Parser, text: string, timeLimitMs: number): Tree | null {
  const deadline = performance.now() + timeLimitMs;
  // A parser that was stopped would otherwise go on from where it was.
  parser.reset();
  return parser.parse(text, null, { progressCallback: () => performance.now() > deadline });
}

function parserFor(grammar: Grammar, broker: GrammarSource): Promise<Parser> {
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
  await (runtime ??= Parser.init({ wasmBinary, print: console.error }));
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
