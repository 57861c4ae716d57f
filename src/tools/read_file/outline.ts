// Reading a file by what it defines.
import { ToolError } from "../../base/errors.ts";
import { findKeys, hasKeys } from "../../code/data/keys.ts";
import { type Definition, definitionsOf, findOverloads, findSymbol } from "../../code/definitions/definitions.ts";
import { headingsOf, isMarkdown } from "../../code/definitions/headings.ts";
import { languageOf } from "../../code/languages.ts";
import { checkParsedSize, type ParseContext } from "../../code/parse.ts";
import type { OpenFile, Text } from "../../files/open_file.ts";
import { clipChars, jsonSize } from "../../text/clip.ts";
import { countableByLf } from "../../text/line_endings.ts";
import { compute } from "../../threads/compute.ts";
import { type LineSpan, parseRange } from "./parts.ts";
import type { ReadRequest } from "./request.ts";

const LONGEST_NAME = 120;
const DEEPEST_INDENT = 12;
const PARTIAL = "Part of the file did not parse, so definitions may be missing or cut short.";

export interface Structure {
  definitions: Definition[];
  /** Says so if the list cannot be trusted. */
  note?: string;
}

export interface Outline {
  content: string;
  truncated: boolean;
  hidden_count?: number;
  continuation?: { offset: number };
  note?: string;
}

export async function structureOf(file: OpenFile, { codec, lines }: Text, context: ParseContext): Promise<Structure> {
  const name = file.path.shown;
  if (!isMarkdown(name) && !languageOf(name) && !hasKeys(name)) {
    throw new ToolError(
      "VALIDATION",
      `${name} has no outline or symbols: its name is not that of Markdown, JSON, YAML, TOML or of a known language.`,
      "Search its text and read it by lines. The help for read_file lists the languages.",
    );
  }
  checkParsedSize(name, file.size);
  const text = codec.decode(await lines.bytes(lines.start, lines.size));
  const found = hasKeys(name)
    ? await compute(context.job, findKeys, { name, text: countableByLf(text) })
    : await definitionsOf(context, name, text, true);
  return { definitions: found?.definitions ?? headingsOf(text), note: found?.partial ? PARTIAL : undefined };
}

/** The lines of each range and symbol that is asked for, and of their overloads. */
export function spansOf({ symbol, symbols, ranges }: ReadRequest, { definitions }: Structure): LineSpan[] {
  const names = symbol ? [symbol, ...symbols] : symbols;
  return [...names.flatMap((name) => findOverloads(definitions, name)), ...ranges.map(parseRange)];
}

/** The request, narrowed to the lines of its symbol. */
export function withinSymbol(request: ReadRequest, { definitions }: Structure): ReadRequest {
  const symbol = findSymbol(definitions, request.symbol!);
  const asked = request.startLine ?? symbol.startLine + request.skip;
  const startLine = Math.max(symbol.startLine, asked);
  const endLine = Math.min(symbol.endLine, request.endLine ?? Infinity);
  if (startLine > endLine) {
    throw new ToolError(
      "VALIDATION",
      `The range is outside the symbol, which has lines ${symbol.startLine}-${symbol.endLine}.`,
      "Leave out the range or the symbol. Lines count from the start of the file.",
    );
  }
  return { ...request, startLine, endLine };
}

/** One row for each definition that touches the range: `  12-20 method total(tax)`. */
export function outlineOf({ definitions, note }: Structure, request: ReadRequest, budget: number): Outline {
  const { skip, count, symbol } = request;
  const { startLine = 1, endLine = Infinity } = symbol ? findSymbol(definitions, symbol) : request;
  const wanted = definitions.filter((it) => it.endLine >= startLine && it.startLine <= endLine).slice(skip);
  const rows = [];
  for (const definition of wanted.slice(0, count)) {
    const row = rowOf(definition);
    budget -= jsonSize(row);
    if (budget < 0 && rows.length > 0) break;
    rows.push(row);
  }
  const hidden = wanted.length - rows.length;
  return {
    content: rows.join(""),
    truncated: hidden > 0,
    ...hidden > 0 && { hidden_count: hidden, continuation: { offset: skip + rows.length } },
    note: note ?? (rows.length === 0 ? "No definitions were found." : undefined),
  };
}

function rowOf({ startLine, endLine, depth, kind, name, qualified, signature = "" }: Definition): string {
  const lines = startLine === endLine ? startLine : `${startLine}-${endLine}`;
  const label = clipChars(depth === 0 ? qualified : name, LONGEST_NAME);
  return `${"  ".repeat(Math.min(depth, DEEPEST_INDENT))}${lines} ${kind} ${label}${signature}\n`;
}
