// Finds a pattern that is written as code, in ast-grep's notation.
import type { SgNode } from "@ast-grep/wasm";
import { LIMITS } from "../../base/limits.ts";
import { ToolError } from "../../base/errors.ts";
import type { Edit } from "../../text/edit/splicer.ts";
import type { Range } from "../../text/matcher.ts";
import type { Grammar } from "../../threads/broker_messages.ts";
import type { Task } from "../../threads/task.ts";
import { type Code, grammarOf, type GrammarSource, parsedText } from "../parse.ts";
import { multilineStrings } from "../tokens.ts";
import { type Engine, engineFor } from "./ast_grep.ts";
import { METAVARIABLE, rewrite } from "./template.ts";

export interface StructuralInput extends Code {
  pattern: string;
  replacement?: string;
}

export interface StructuralMatches {
  /** In order. One may lie inside another. */
  ranges: Range[];
  /** With a replacement: one for each match that is inside no other. */
  edits: Edit[];
  /** How many edits leave the rest of their node, beyond a semicolon. */
  withTails?: number;
  /** The pattern is not one piece of code in this language. */
  isRejected?: boolean;
  /** The file has syntax errors, so a match may be missed. */
  isPartial?: boolean;
}

/** What `dumpPattern` gives. */
interface PatternNode {
  kind?: string;
  pattern?: "metaVar" | "terminal" | "internal";
  isNamed: boolean;
  text?: string;
  children: PatternNode[];
}

/** By itself, a call parses as a conversion or a declaration in these. Inside a function it is a call. */
const AROUND_A_CALL: Partial<Record<Grammar, string>> = { go: "func f()", c: "void f()", cpp: "void f()" };
const CALL = /^(?!func\b)[\w$][\w$.:>-]*\([^]*\)$/;
const PHP_TAG = "<?php ";
/** Matching is slow and cannot be stopped inline, so all but a short text goes to a Worker. */
const LONGEST_INLINE = 24 * 1024;

export const matchStructure: Task<StructuralInput, StructuralMatches, Engine, GrammarSource> = {
  name: "match_structure",
  hint: "Put a distinctive name in the pattern, or narrow it with path or language.",
  keepsState: true,
  // It is several times slower than parsing alone.
  size: ({ text }) => 4 * text.length,
  place: ({ text }) => text.length > LONGEST_INLINE ? "worker" : undefined,
  load: (input, broker) => engineFor(grammarOf(input)!, broker),
  run: (input, { loaded: engine, shouldStop }) => engine.withTrees(shouldStop, () => find(input, engine)),
};

function find(input: StructuralInput, { api }: Engine): StructuralMatches {
  const { text, pattern, replacement } = input;
  const grammar = grammarOf(input)!;
  const { context, selector } = inContext(pattern, grammar, api);
  let shape: PatternNode;
  try {
    shape = api.dumpPattern(grammar, context, selector);
  } catch {
    return { ranges: [], edits: [], isRejected: true };
  }
  using parsed = api.parse(grammar, parsedText(input));
  using root = parsed.root();
  const nodes = root.findAll({ rule: { pattern: { context, selector } } });
  try {
    if (nodes.length > LIMITS.replacements.value) {
      throw new ToolError(
        "TOO_LARGE",
        `The pattern has over ${LIMITS.replacements.value} matches.`,
        matchStructure.hint,
      );
    }
    const { rootNode } = parsed.getInnerTree();
    const ranges = nodes.map(rangeOf);
    const facts = { isRejected: nodes.length === 0 && hasError(shape), isPartial: rootNode.hasError };
    if (replacement === undefined || nodes.length === 0) return { ranges, edits: [], ...facts };
    const write = rewrite(replacement, text, multilineStrings(rootNode));
    const edits: Edit[] = [];
    let withTails = 0;
    for (const [at, node] of nodes.entries()) {
      const { start } = ranges[at];
      if (start < (edits.at(-1)?.end ?? 0)) continue;
      const code = write(start, (name) => captured(node, name));
      const end = matchedEnd(shape, node, node);
      const repeatsSemicolon = code.endsWith(";") && text[end] === ";" && end < ranges[at].end;
      if (/[^\s;]/.test(text.slice(end, ranges[at].end))) withTails++;
      edits.push({ start, end: repeatsSemicolon ? end + 1 : end, text: code });
    }
    return { ranges, edits, withTails, ...facts };
  } finally {
    for (const node of nodes) node.free();
  }
}

/** The code to parse for a pattern, and the kind of node in it that is meant, if it is not all of it. */
function inContext(pattern: string, grammar: Grammar, api: Engine["api"]): { context: string; selector?: string } {
  const around = CALL.test(pattern) ? AROUND_A_CALL[grammar] : undefined;
  if (around) return { context: `${around} { ${pattern}; }`, selector: "call_expression" };
  // Go's statements need their line end.
  if (grammar !== "php") return { context: grammar === "go" ? `${pattern}\n` : pattern };
  // Outside its tags, PHP is plain text.
  const context = `${PHP_TAG}${pattern};`;
  using parsed = api.parse(
    grammar,
    context.replace(/\$+(?=[A-Z_][A-Z\d_]*\b)|\${3}/g, (signs) => "µ".repeat(signs.length)),
  );
  const node = parsed.getInnerTree().rootNode.namedDescendantForIndex(PHP_TAG.length, context.length - 1);
  return { context, selector: node.type };
}

function hasError({ kind, children }: PatternNode): boolean {
  return kind === "ERROR" || children.some(hasError);
}

function rangeOf(node: SgNode): Range {
  using range = node.range();
  using start = range.start;
  using end = range.end;
  return { start: start.index, end: end.index };
}

/** Undefined if `$$$NAME` matched nothing. */
function captured(match: SgNode, name: string): Range | undefined {
  const single = match.getMatch(name);
  const nodes = single ? [single] : match.getMultipleMatches(name);
  const range = nodes.length > 0 ? { start: rangeOf(nodes[0]).start, end: rangeOf(nodes.at(-1)!).end } : undefined;
  for (const node of nodes) node.free();
  return range;
}

/** Where the pattern's last token matched. A node may go on, with a semicolon or an `else`, and a rewrite keeps that. */
function matchedEnd(shape: PatternNode, node: SgNode, match: SgNode): number {
  const parts = shape.children.filter(({ text }) => text !== "");
  const last = parts.at(-1);
  if (!last || isMany(last)) return rangeOf(node).end;
  const children = node.children_nodes();
  try {
    const named = children.filter((child) => child.isNamed() && !child.kind().includes("comment"));
    const counterpart = last.isNamed && !parts.some(isMany)
      ? named[parts.filter(({ isNamed }) => isNamed).length - 1]
      : children.findLast((child) => child.kind() === last.kind);
    if (last.pattern === "metaVar") {
      const [[, , name] = []] = last.text!.matchAll(METAVARIABLE);
      const own = rangeOf(counterpart ?? node).end;
      return Math.max(own, name && captured(match, name)?.end || 0);
    }
    const same = counterpart?.kind() === last.kind
      ? counterpart
      : children.findLast((child) => child.kind() === last.kind);
    return same ? matchedEnd(last, same, match) : rangeOf(node).end;
  } finally {
    for (const child of children) child.free();
  }
}

function isMany({ pattern, text = "" }: PatternNode): boolean {
  return pattern === "metaVar" && /^[$µ]{3}/.test(text);
}
