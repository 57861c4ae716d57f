import * as z from "zod";
import { fromJson, isFields } from "../text/from_json.ts";
import { diffParameters, fileChangeParameters } from "./parameters.ts";

export const EDIT_LIST = z.array(
  z.object({ old_text: z.string(), new_text: z.string(), replace_all: z.boolean().default(false) }),
);

const CELL = z.object({
  sheet: z.string().optional(),
  cell: z.string(),
  value: z.string().optional(),
  formula: z.string().optional(),
});

/** Callers send a cell's number or truth value as JSON's own, though the schema can name only one type. */
export function cellValuesAsText(args: Record<string, unknown>): Record<string, unknown> {
  const asText = (value: unknown): unknown => {
    if (typeof value === "number") {
      return value.toLocaleString("en", { useGrouping: false, maximumFractionDigits: 100 });
    }
    return typeof value === "boolean" ? String(value) : value;
  };
  const cells = [fromJson(args.cells)].flat();
  return cells.every(isFields)
    ? { ...args, cells: cells.map((cell) => ({ ...cell, value: asText(cell.value) })) }
    : args;
}

/** What edit_file and multi_edit share. */
export const editParameters = {
  strict: z.boolean().default(false).describe("Match blanks exactly").meta({
    help: "Blanks and indents must match too.",
  }),
  allow_rewrite: z.boolean().default(false).describe("Override REWRITE_BLOCKED").meta({
    help: "Accept a `new_text` that repeats most of the file, or holds the marks of a read.",
  }),
  encoding: z.string().optional().meta({ help: "The file's encoding, such as `windows-1252`." }),
  ...fileChangeParameters,
  ...diffParameters,
};

export const EDIT_INPUT = z.object({
  path: z.string(),
  old_text: z.string().optional().meta({ help: "The text to find, copied from the file." }),
  new_text: z.string().optional().meta({ help: "The text to put in its place, or to insert. Empty deletes." }),
  mode: z.enum(["replace", "search_replace", "regex", "replace_range", "delete_range", "insert"]).optional()
    .meta({ help: "The kind of edit. Without it, the other parameters tell." }),
  replace_all: z.boolean().default(false).meta({ help: "Replace every match." }),
  expected_replacements: z.int().min(1).optional().meta({ help: "Replace every match, if there are just this many." }),
  occurrence: z.int().optional().describe("1 is first, -1 last"),
  pattern: z.string().optional().describe("Replaced everywhere; literal unless regex").meta({
    help: "What to find everywhere. It is literal unless the mode is `regex`.",
  }),
  replacement: z.string().optional().meta({ help: "What to put in place of `pattern`." }),
  patterns: z.array(z.object({ pattern: z.string(), replacement: z.string(), limit: z.int().optional() })).optional()
    .describe("Regexes, in order")
    .meta({ help: "Regexes, each run on the result of the last. `limit` takes only the first so many matches." }),
  regex: z.boolean().default(false).meta({ help: "`old_text` or `pattern` is a regex." }),
  start_line: z.int().optional().meta({ help: "The first line of the range, from 1." }),
  end_line: z.int().optional().meta({ help: "Its last line. The default is `start_line`, or with a pattern the end." }),
  symbol: z.string().optional().describe("Class.method or a heading: replace it, or edit in or beside it"),
  anchor: z.string().optional().describe("Text to insert beside").meta({
    help: "The text to insert beside. It is matched like `old_text`.",
  }),
  position: z.enum(["after", "before"]).optional().meta({ help: "The side of the anchor. The default is `after`." }),
  edits: EDIT_LIST.optional().meta({ help: "Several replacements, as in `multi_edit`." }),
  column: z.coerce.string().optional().describe("CSV header or number; old_text is then a whole value"),
  whole_word: z.boolean().default(false).meta({ help: "Skip matches that start or end inside a word." }),
  case_sensitive: z.boolean().default(true).meta({ help: "Letter case must match." }),
  cells: z.array(CELL).optional().describe("XLSX").meta({ help: "The cells of an Excel file to set." }),
  cell: z.int().min(1).optional().describe("Notebook, from 1").meta({ help: "The notebook cell to edit, from 1." }),
  cell_type: z.enum(["code", "markdown"]).optional().meta({ help: "Of a new notebook cell. The default is `code`." }),
  ...editParameters,
});

export type EditArguments = z.output<typeof EDIT_INPUT>;
