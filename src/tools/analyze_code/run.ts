import { ToolError } from "../../base/errors.ts";
import { counted, namedList, printable } from "../../base/wording.ts";
import { Selection, skippedNotes } from "../../search/walk/selection.ts";
import { clipChars } from "../../text/clip.ts";
import { fitPage } from "../../toolkit/page.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import type { Analysis, Located } from "./analysis.ts";
import { map } from "./map.ts";
import type { AnalyzeArgs, AnalyzeResult } from "./mod.ts";
import { ast, impact, symbols } from "./navigation.ts";
import { lint, sec } from "./review.ts";
import { Sources } from "./sources.ts";

/** How much more text is examined after the page is full, just to count the rest. Not a time, so that answers repeat. */
const COUNTING_CHARS = 512 * 1024;
const LONGEST_SYMBOL = 200;

type Row = Located & { path: string };

interface Tally {
  /** The findings from `offset` on, up to a page of them. */
  rows: Row[];
  total: number;
  /** False if there may be more than `total`. */
  isCounted: boolean;
  files: number;
  unparsed: string[];
}

export async function analyze(args: AnalyzeArgs, context: ToolContext): Promise<AnalyzeResult> {
  const { policy, job, settings } = context;
  const top = await policy.resolve(args.path, "read");
  const filters = { fileTypes: args.file_types, exclude: args.exclude, noIgnore: args.no_ignore };
  const select = (): Selection => Selection.of([top], filters, policy, job);
  const selection = select();
  refuseIgnored(args);
  if (args.action === "map") return await map(args, selection, context);
  const analysis = await analysisFor(args.action ?? (args.query ? "ast" : "symbols"), args, context);
  const isFile = policy.existing(top).kind === "file";
  if (isFile && !analysis.readsAnyText && !analysis.reads(top.shown)) {
    const hint = "Use search_files or read_file on it. help with tool: analyze_code lists the languages.";
    throw new ToolError("VALIDATION", `${top.shown} is not in a language that analyze_code parses.`, hint);
  }
  const sources = new Sources(selection, analysis, context);
  const { rows, total, isCounted, files, unparsed } = await tally(sources, analysis, args);
  if (isFile && sources.binaries > 0) {
    throw new ToolError("ENCODING", `${top.shown} is binary.`, "Pass a text file, or a folder.");
  }

  const caveat = await sources.nameProtected(select) ? [] : ["Any protected files were not read."];
  const gaps = [...namedList("Could not be parsed in full, so findings may be missing", unparsed), ...sources.gaps()];
  // How far the walk ran ahead of a full page varies from run to run, so the last page tells what it passed.
  const passed = isCounted ? skippedNotes(selection.walker, sources.stoppedAt) : [];
  const missedFolders = isCounted && Object.values(selection.walker.skipped.folders).some(({ length }) => length > 0);
  const isPartial = gaps.length > 0 || missedFolders || sources.stoppedAt !== undefined;
  const where = `${analysis.query ? "the code" : counted(files, "file")} at ${JSON.stringify(top.shown)}`;
  const none = total > 0
    ? `offset ${args.offset} is past the last of ${counted(total, "finding")}.`
    : `No ${analysis.subject}${args.query ? ` for ${JSON.stringify(clipChars(args.query, 80))}` : ""} in ${where}.`;
  const notes = [...rows.length === 0 ? [none] : [], ...gaps, ...analysis.notes?.() ?? [], ...caveat, ...passed];
  const page = fitPage({
    items: rows.keys(),
    total,
    offset: args.offset,
    maxItems: args.max_findings,
    line: (index) => textOf(rows[index], rows[index - 1], analysis),
    record: (index) => recordOf(rows[index]),
    frame: notes,
  }, settings);
  const notice = isCounted ? page.notice : page.notice.map((line) => line.replace(": ", ": at least "));
  return {
    status: isPartial ? "partial" : rows.length > 0 ? "ok" : "empty",
    findings: page.records,
    note: notes.join(" ") || undefined,
    ...page.fields,
    hidden_count: isCounted ? page.fields.hidden_count : undefined,
    textOnly: { lines: [...page.lines, ...notes], notice },
  };
}

function refuseIgnored({ action, query, offset, max_bytes }: AnalyzeArgs): void {
  if (action === "map" && (query || offset)) {
    throw new ToolError("VALIDATION", "map takes no query or offset.", "Narrow it with path, or raise max_bytes.");
  }
  if (action !== "map" && max_bytes) throw new ToolError("VALIDATION", "max_bytes is for map.", "Use max_findings.");
}

function analysisFor(
  action: Exclude<AnalyzeArgs["action"], "map" | undefined>,
  args: AnalyzeArgs,
  context: ToolContext,
): Analysis | Promise<Analysis> {
  if (action !== "lint" && action !== "sec") return { symbols, ast, impact }[action](args, context);
  if (!args.query) return { lint, sec }[action](context);
  throw new ToolError("VALIDATION", `${action} takes no query.`, "Drop query. Narrow it with path or file_types.");
}

async function tally(sources: Sources, analysis: Analysis, { offset, max_findings }: AnalyzeArgs): Promise<Tally> {
  const result: Tally = { rows: [], total: 0, isCounted: true, files: 0, unparsed: [] };
  const end = offset + max_findings;
  let allowance = COUNTING_CHARS;
  for await (const source of sources.all()) {
    if (result.total > end && (allowance -= source.text.length) < 0) return { ...result, isCounted: false };
    const { findings, isPartial } = await analysis.examine(source);
    result.files++;
    if (isPartial) result.unparsed.push(source.name);
    for (const finding of findings.toSorted((a, b) => a.line - b.line || a.col - b.col)) {
      if (result.total >= offset && result.total < end) {
        result.rows.push({ path: source.name, ...finding, symbol: clipChars(finding.symbol, LONGEST_SYMBOL) });
      }
      result.total++;
    }
  }
  return result;
}

/** The path and the enclosing lines are left out where the row before has shown them. */
function textOf(row: Row, before: Row | undefined, analysis: Analysis): string {
  const shownTo = before?.path === row.path ? before.line : 0;
  const headings = (row.enclosing ?? []).filter(({ line }) => line > shownTo).map(({ line, text }) =>
    `${line}-${text}`
  );
  return [...shownTo === 0 ? [printable(row.path)] : [], ...headings, `${row.line}:${analysis.describe(row)}`].join(
    "\n",
  );
}

function recordOf({ path, line, col, symbol, kind, message, severity, enclosing }: Row): object {
  const headings = enclosing?.length ? enclosing.map(({ line, text }) => `${line}-${text}`) : undefined;
  return { path, line, col, symbol, kind, message, severity, enclosing: headings };
}
