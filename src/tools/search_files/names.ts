import { ToolError } from "../../base/errors.ts";
import { asArguments } from "../../base/wording.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { compileQuery } from "../../search/content/query.ts";
import { filterNames } from "../../search/index/indexes.ts";
import { findNames, isGlob, requiredInName } from "../../search/names.ts";
import { Selection, skippedNotes } from "../../search/walk/selection.ts";
import { clipChars } from "../../text/clip.ts";
import type { Job } from "../../threads/job.ts";
import { fitPage } from "../../toolkit/page.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import { searchContents } from "./contents.ts";
import type { SearchArgs, SearchResult } from "./mod.ts";
import { nameLine, type NameRow, rankerFor, statOptions } from "./names_by_stats.ts";

const FELL_BACK = "No name matches, so contents were searched (include_content: false prevents that).";
const ONLY_NAMES = "Only names were searched; include_content: true searches contents.";

/** Searches the names below `tops`, and then contents if that is likely what was meant. `lead` is put first. */
export async function searchNames(
  args: SearchArgs,
  tops: AllowedPath[],
  context: ToolContext,
  { lead }: { lead?: string },
): Promise<SearchResult> {
  const { policy, job, settings } = context;
  const { pattern, literal, type, offset = 0, max_results: limit = settings.maxSearchResults } = args;
  const filters = { fileTypes: args.file_types, exclude: args.exclude, noIgnore: args.no_ignore };
  const selection = Selection.of(tops, filters, policy, job);
  const top = tops.length === 1 ? tops[0] : undefined;
  const rank = statOptions(args) && rankerFor(args, context);
  const window = rank ? { offset: 0, limit: Infinity } : { offset, limit };
  const query = { pattern, literal, type, top, ...window, ignoreCase: !args.case_sensitive };
  await filterNames(selection, requiredInName(query), context);
  const { page: found, total: named, steps } = await findNames(selection, query, job);
  const ranking = await rank?.(found.map(({ path }) => path), selection.walker.deadline);
  const items: NameRow[] = ranking?.rows.slice(offset) ?? found.map(({ path, type }) => ({ path: path.shown, type }));
  const total = ranking?.rows.length ?? named;
  const isPartial = selection.walker.skipped.folders["out of time"].length > 0 || ranking?.isPartial;

  if (total === 0 && !isPartial && !ranking && await mayMeanContents(args, job)) {
    const onward = job.part((report) => job.report({ ...report, progress: steps + report.progress }));
    return searchContents(args, tops, { ...context, job: onward }, {
      lead: [lead ?? [], FELL_BACK].flat().join(" "),
      deadline: selection.walker.deadline,
    });
  }

  const notes = [lead ?? [], ranking?.notes ?? ONLY_NAMES, skippedNotes(selection.walker)].flat();
  if (total === 0) notes.unshift(nothingFound(args, tops));
  else if (offset >= total) notes.unshift(`Nothing is left at offset ${offset} of ${total}.`);
  const asJson = args.output_format === "json";
  const facts = { match_count: total, note: notes.join(" ") };
  const page = fitPage({
    items,
    total,
    offset,
    maxItems: limit,
    line: (item) => asJson ? JSON.stringify(item) : nameLine(item),
    frame: facts,
  }, settings);
  const status = isPartial ? "partial" : items.length > 0 ? "ok" : "empty";
  return { status, matches: page.records, ...facts, ...page.fields, textOnly: { rows: page.lines, notes } };
}

async function mayMeanContents({ pattern, literal, include_content, type }: SearchArgs, job: Job): Promise<boolean> {
  if (include_content !== undefined || type !== undefined) return false;
  try {
    // A leading * makes a regex invalid, so the commonest globs stop here.
    await compileQuery(pattern, { literal }, job);
    return true;
  } catch (error) {
    if (error instanceof ToolError && error.code === "VALIDATION") return false;
    throw error;
  }
}

function nothingFound(args: SearchArgs, tops: readonly AllowedPath[]): string {
  const filters = clipChars(
    asArguments({ type: args.type, file_types: args.file_types, exclude: args.exclude, ...statOptions(args) }),
    200,
  );
  const places = tops.map(({ shown }) => JSON.stringify(shown)).join(", ");
  const sought = `${isGlob(args) ? "fits the glob" : "holds"} ${JSON.stringify(clipChars(args.pattern, 80))}`;
  const ignored = args.no_ignore ? "" : " Ignored files were left out (no_ignore: true includes them).";
  return `No name at ${places} ${sought}${filters && ` with ${filters}`}.${ignored}`;
}
