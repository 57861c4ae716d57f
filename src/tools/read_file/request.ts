import * as z from "zod";
import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { Settings } from "../../base/settings.ts";
import type { Selection } from "../../files/documents/mod.ts";

/** Some clients cut a longer result. The status line, and the blank that a client puts before it, must fit too. */
const DEFAULT_LINES = LIMITS.readPageLines.value - 5;
const DEFAULT_END_LINES = 100;
const DEFAULT_LINE_LENGTH = 2000;

const atLeast = (least: number, help: string): z.ZodOptional<z.ZodNumber> =>
  z.number().int().min(least).optional().meta({ help });

export const READ_INPUT = z.object({
  path: z.string().optional(),
  paths: z.array(z.string()).optional().meta({ help: "Several files in one call. The range applies to each." }),
  mode: z.enum(["all", "head", "tail", "outline", "document", "image"]).optional().meta({
    help:
      "outline lists definitions, pages or sheets. document is RTF, mail or a notebook made readable. image draws PDF pages.",
  }),
  symbol: z.string().optional().describe("Class.method"),
  symbols: z.array(z.string()).optional().meta({ help: "Several symbols, read together." }),
  ranges: z.array(z.string()).optional().describe('["10-20","90-95"]'),
  pages: z.string().optional().describe("PDF pages or slides: 1-5,9"),
  sheet: z.string().optional().meta({ help: "The name of one sheet of a workbook." }),
  range: z.string().optional().describe("Cells: A1:D50"),
  member: z.string().optional().describe("In a zip or tar"),
  max_lines: atLeast(0, `${DEFAULT_LINES} by default, ${DEFAULT_END_LINES} for head and tail, none with end_line.`),
  start_line: atLeast(0, "The first line, from 1. It overrides offset and tail."),
  end_line: atLeast(-1, "The last line, inclusive."),
  offset: atLeast(0, "Lines to skip.").describe("Lines to skip"),
  limit: atLeast(0, "The same as max_lines."),
  head: atLeast(0, "Read this many lines from the start."),
  tail: atLeast(0, "Read this many lines from the end."),
  line_numbers: z.boolean().optional().meta({ help: "Put its number before each line." }),
  max_line_length: atLeast(0, `Clip lines to this many characters: ${DEFAULT_LINE_LENGTH} by default, 0 for no limit.`),
  encoding: z.string().optional().describe("A label, or base64"),
  byte_offset: atLeast(0, "Start at this byte. Take it from a continuation; start_line then only names that line.")
    .describe("From a continuation"),
});

export type ReadArgs = z.output<typeof READ_INPUT>;

/** What to read of each file, with the many ways of saying so folded into one. */
export interface ReadRequest {
  fromEnd: boolean;
  count: number;
  /** The caller named neither a number of lines nor the last line. */
  isDefaultPage: boolean;
  startLine?: number;
  endLine?: number;
  byteOffset?: number;
  numbered: boolean;
  /** The caller asked for numbers, so they are worth a pass over a large file. */
  needsNumbers: boolean;
  maxLineLength: number;
  encoding?: string;
  base64: boolean;
  outline: boolean;
  symbol?: string;
  /** Further parts to read, as the caller wrote them. */
  symbols: string[];
  ranges: string[];
  member?: string;
  mode: ReadArgs["mode"];
  /** Holds only the arguments that were given. */
  selection: Selection;
  /** The caller's own `max_line_length`. A document's lines are paragraphs, so they are not clipped unasked. */
  askedLineLength?: number;
  /** Rows of the outline, or lines of the symbol, to leave out. */
  skip: number;
}

/** Callers fill unused numbers with 0, and write -1 for the last line; both mean absent. */
export function readRequest(args: ReadArgs, settings: Settings): ReadRequest {
  const [outline, symbol] = [args.mode === "outline", args.symbol?.trim() || undefined];
  const startLine = args.start_line || (args.offset && !outline && !symbol ? args.offset + 1 : undefined);
  const endLine = args.end_line && args.end_line > 0 ? args.end_line : undefined;
  const tail = Boolean(args.tail) || args.mode === "tail";
  const head = Boolean(args.head) || args.mode === "head";
  const count = args.head || args.tail || args.limit || args.max_lines;
  const base64 = args.encoding?.toLowerCase() === "base64";
  const [symbols, ranges] = [args.symbols, args.ranges].map((parts) => parts?.filter((part) => part.trim()) ?? []);
  if (symbols.length + ranges.length > 0 && (outline || base64 || tail)) {
    throw invalid("symbols and ranges cannot be read as an outline, a tail or base64.", "Leave one of the two out.");
  }
  if ((outline || symbol) && (base64 || tail)) {
    throw invalid("An outline or a symbol cannot be read as base64 or by its tail.", "Leave one of the two out.");
  }
  const { pages, sheet, range } = args;
  const selection = Object.fromEntries(Object.entries({ pages, sheet, range }).filter(([, value]) => value?.trim()));
  if (args.encoding && (args.mode === "document" || args.mode === "image" || pages || sheet || range)) {
    throw invalid("encoding reads a file's own bytes, and not a document's pages or cells.", "Leave out encoding.");
  }
  if (args.mode === "image" && (sheet || range || symbol || startLine || endLine)) {
    throw invalid("A picture has no lines or cells.", "Choose with pages alone.");
  }
  if (head && tail) throw invalid("Both head and tail were asked for.", "Ask for one of them in each call.");
  if (startLine && endLine && endLine < startLine) {
    throw invalid(`end_line ${endLine} is before the first line, ${startLine}.`, "Both count from 1, inclusive.");
  }
  if (base64 && (head || tail || count || startLine || endLine)) {
    throw invalid("base64 reads bytes, so it has no lines.", "Leave the line range out, and page with byte_offset.");
  }
  return {
    fromEnd: tail && startLine === undefined && args.byte_offset === undefined,
    count: count || (head || tail ? DEFAULT_END_LINES : endLine ? Infinity : DEFAULT_LINES),
    isDefaultPage: !count && !endLine,
    startLine,
    endLine,
    byteOffset: args.byte_offset,
    numbered: args.line_numbers ?? settings.lineNumbers,
    needsNumbers: args.line_numbers === true,
    maxLineLength: args.max_line_length ?? DEFAULT_LINE_LENGTH,
    encoding: args.encoding || undefined,
    base64,
    outline,
    symbol,
    symbols,
    ranges,
    member: args.member,
    mode: args.mode,
    selection,
    askedLineLength: args.max_line_length,
    skip: args.offset ?? 0,
  };
}

/** Narrows a default page to what every client passes on whole, unless the owner has asked for larger results. */
export function pageSettings({ isDefaultPage }: ReadRequest, settings: Settings): Settings {
  if (!isDefaultPage || settings.maxResponseSize > LIMITS.result.value) return settings;
  return { ...settings, maxResponseSize: Math.min(settings.maxResponseSize, LIMITS.readPageBytes.value) };
}

function invalid(message: string, hint: string): ToolError {
  return new ToolError("VALIDATION", message, hint);
}
