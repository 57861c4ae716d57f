import { counted, namedList, printable } from "../../base/wording.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { formatByName } from "../../files/archives/format.ts";
import { Selection, skippedNotes } from "../../search/walk/selection.ts";
import { knownEncoding } from "../../text/encoding/encodings.ts";
import { resultBudget } from "../../toolkit/page.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import { HitCollector } from "./contents_hits.ts";
import { modeOf } from "./contents_mode.ts";
import { gapNotes, nothingFound, unsearched } from "./contents_notes.ts";
import { contentsResult, type Findings, hitItems, type Item, trimContext } from "./contents_page.ts";
import { ContentScan } from "./contents_scan.ts";
import type { SearchArgs, SearchResult } from "./mod.ts";

const DEFAULT_CONTEXT = 3;
/** More than any page can show. It bounds what is remembered ahead of a hit. */
const MOST_CONTEXT = 5000;
/** A small tree is searched on past a full page, up to this much text, to say how many hits are left. */
const COUNTED_BYTES = 4 * 1024 ** 2;
const CONTEXT_CUT = "The context was cut to fit; read_file shows the rest.";

interface Window {
  offset: number;
  limit: number;
}

type Tally = Pick<Findings, "total" | "stoppedEarly" | "counts" | "summary"> & { items?: Item[] };

/** Searches the text of the files in `tops`. `lead` is a sentence to put first, and `deadline` is as for a `Walker`. */
export async function searchContents(
  args: SearchArgs,
  tops: AllowedPath[],
  context: ToolContext,
  { lead, deadline }: { lead?: string; deadline?: number },
): Promise<SearchResult> {
  const { policy, job, settings } = context;
  const mode = await modeOf(args, context);
  const filters = { fileTypes: args.file_types, exclude: args.exclude, noIgnore: args.no_ignore, deadline };
  const selection = Selection.of(tops, filters, policy, job);
  if (args.encoding) await knownEncoding(args.encoding);
  const readsDocuments = args.documents && !args.structural;
  const scan = new ContentScan(selection, mode.query, context, mode.findSpans, args.encoding, readsDocuments);
  const archives = selection.tally(formatByName);
  const window = { offset: args.offset ?? 0, limit: args.max_results ?? settings.maxSearchResults };
  const contextLines = Math.min(args.context_lines ?? (args.include_context ? DEFAULT_CONTEXT : 0), MOST_CONTEXT);
  const hits = new HitCollector({ ...window, contextLines, maxCharacters: settings.maxResponseSize });
  const tally = args.count_only ? await countHits(scan, window) : await collectHits(scan, hits);

  const { stoppedAt } = scan.candidates;
  // How far the walk ran ahead of a full page varies from run to run, so the last page tells what it passed.
  const notes = [
    ...gapNotes(scan),
    ...scan.documents.notes,
    ...mode.notes(),
    ...tally.stoppedEarly ? [] : skippedNotes(selection.walker, stoppedAt),
  ];
  if (tally.total > 0 && !tally.stoppedEarly) notes.push(...namedList("Skipped", unsearched(scan)));
  if (!tally.stoppedEarly) notes.push(...namedList(`Did not open ${counted(archives.length, "archive")}`, archives));
  if (tally.total === 0) notes.unshift(...nothingFound(args, tops, scan));
  else if (window.offset >= tally.total) notes.unshift(`Nothing is left at offset ${window.offset} of ${tally.total}.`);
  if (hits.hits.length > 0 && trimContext(hits.hits[0], resultBudget(settings, [lead, notes, CONTEXT_CUT]))) {
    notes.push(CONTEXT_CUT);
  }
  const late = selection.walker.skipped.folders["out of time"];
  const isPartial = !tally.stoppedEarly && (stoppedAt !== undefined || late.length > 0);
  const items = tally.items ?? hitItems(hits.hits, contextLines > 0);
  const findings = { ...tally, items, offset: window.offset, lead, notes, isPartial };
  return contentsResult(findings, args.output_format === "json", settings);
}

async function collectHits(scan: ContentScan, hits: HitCollector): Promise<Tally> {
  for await (const found of scan.blocks()) {
    hits.add(found);
    if (hits.hasMore && (!scan.candidates.counts || scan.bytes > COUNTED_BYTES)) {
      return { total: hits.total, stoppedEarly: true, counts: { match_count: hits.total } };
    }
  }
  return { total: hits.total, stoppedEarly: false, counts: { match_count: hits.total } };
}

/** The page is of files. The totals are of the whole search. */
async function countHits(scan: ContentScan, { offset, limit }: Window): Promise<Tally> {
  const perFile = new Map<string, number>();
  let lines = 0;
  for await (const { path: { shown }, hits } of scan.blocks()) {
    if (hits.size > 0) perFile.set(shown, (perFile.get(shown) ?? 0) + hits.size);
    lines += hits.size;
  }
  const items = [...perFile].slice(offset, offset + limit)
    .map(([path, count]) => ({ line: `${printable(path)}:${count}`, record: { path, count } }));
  const summary = lines > 0 ? `${counted(lines, "matching line")} in ${counted(perFile.size, "file")}.` : undefined;
  const counts = { match_count: lines, file_count: perFile.size };
  return { items, total: perFile.size, stoppedEarly: false, counts, summary };
}
