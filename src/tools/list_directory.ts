import * as z from "zod";
import { humanSize, printable, timestamp } from "../base/wording.ts";
import { compileExclude } from "../search/walk/filters.ts";
import { factsOf, nodesOf, resolveFolder, type TreeNode } from "../search/walk/tree.ts";
import { Walker } from "../search/walk/walker.ts";
import { fitPage, pageNotice } from "../toolkit/page.ts";
import { defineTool } from "../toolkit/tool.ts";
import { label, type TreeRow, treeRows } from "../toolkit/tree_text.ts";

const FORMATS = ["compact", "json", "tree", "sizes"] as const;
const TREE_DEPTH = 2;

interface Entry {
  /** In a tree, the path from the listed folder. */
  name: string;
  type: TreeNode["kind"];
  size?: number;
  modified?: string;
  unlisted?: TreeNode["unlisted"];
}

type Row = TreeRow<TreeNode> & { entry: Entry };

export const listDirectory = defineTool({
  name: "list_directory",
  summary: "List a folder, ignored files included.",
  details: "Entries are sorted by name. Folders end in `/`. `compact` and `tree` give names and sizes, `sizes` gives " +
    "exact bytes and times, and `json` gives the structured result as text. A link is marked and never followed.",
  input: z.object({
    path: z.string().default("."),
    output_format: z.enum(FORMATS).optional().meta({ help: "compact by default, or tree if max_depth is over 1." }),
    max_depth: z.number().int().min(1).optional().meta({ help: `Levels of a tree; ${TREE_DEPTH} by default.` }),
    exclude: z.array(z.string()).optional().meta({ help: "Globs to leave out. One with no slash fits at any depth." }),
    offset: z.number().int().min(0).optional().meta({ help: "Entries to skip." }),
  }),
  output: z.object({ path: z.string(), total: z.int(), entries: z.array(z.custom<Entry>()) }),
  changes: "never",
  examples: [
    { purpose: "List the workspace", args: {} },
    { purpose: "See two levels, without logs", args: { output_format: "tree", exclude: ["*.log"] } },
  ],
  async run({ path, output_format, max_depth, exclude, offset = 0 }, { policy, job, settings }) {
    const folder = await resolveFolder(path, policy);
    const format = output_format ?? (max_depth && max_depth > 1 ? "tree" : "compact");
    const walker = new Walker(policy, job, {
      ignoring: "show everything",
      exclude: compileExclude(exclude, folder),
    });
    const depth = format === "tree" ? max_depth ?? TREE_DEPTH : 1;
    const rows = Array.from(treeRows(await nodesOf(folder, depth, walker, job), settings.compact));
    const facts = { path: folder.shown, total: rows.length };
    const page = fitPage({
      items: rows.values().drop(offset).map((row): Row => ({ ...row, entry: describe(row.node) })),
      total: rows.length,
      offset,
      line: (row) => LINES[format](row, settings.compact),
      record: (row) => row.entry,
      frame: facts,
    }, settings);
    const status = walker.isIncomplete ? "partial" : page.records.length === 0 ? "empty" : "ok";
    const textOnly = { lines: page.lines, isLate: walker.skipped.folders["out of time"].length > 0 };
    return { status, ...facts, entries: page.records, ...page.fields, textOnly } as const;
  },
  render({ textOnly: { lines, isLate }, ...fields }, { output_format, offset = 0 }) {
    if (output_format === "json") return JSON.stringify(fields);
    const { path, total } = fields;
    const heading = `${printable(path)}: ${total} ${total === 1 ? "entry" : "entries"}` +
      (offset > 0 ? `, ${Math.min(offset, total)} skipped` : "") +
      (isLate ? ", before time ran out" : "");
    return [heading, ...lines, ...pageNotice(fields)].join("\n");
  },
});

const LINES: Record<typeof FORMATS[number], (row: Row, compact: boolean) => string> = {
  compact: (row, compact) => label(row.node) + roundedSize(row, compact),
  tree: (row, compact) => row.branch + label(row.node) + roundedSize(row, compact),
  json: ({ entry }) => JSON.stringify(entry),
  sizes: (row, compact) =>
    `${String(row.entry.size ?? "-").padStart(compact ? 0 : 10)} ${row.entry.modified ?? "-"} ${label(row.node)}`,
};

function roundedSize({ entry: { size } }: Row, compact: boolean): string {
  if (size === undefined) return "";
  return compact ? `\t${humanSize(size).replace(" ", "")}` : ` (${humanSize(size)})`;
}

function describe(node: TreeNode): Entry {
  const facts = factsOf(node.path);
  const size = node.kind === "file" ? facts?.size : undefined;
  return { name: node.relative, type: node.kind, size, modified: timestamp(facts?.modified), unlisted: node.unlisted };
}
