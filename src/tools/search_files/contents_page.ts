// Lays out what a content search found, so that both forms of the result fit.
import type { Settings } from "../../base/settings.ts";
import { printable } from "../../base/wording.ts";
import { jsonSize } from "../../text/clip.ts";
import { fitPage } from "../../toolkit/page.ts";
import type { Hit } from "./contents_hits.ts";
import type { SearchResult } from "./mod.ts";

export interface Item {
  line: string;
  record: object;
}

export interface Findings {
  /** From `offset` on. */
  items: Item[];
  offset: number;
  /** The items seen, those before `offset` included. */
  total: number;
  /** The search stopped at a full page, so `total` and `match_count` are only lower bounds. */
  stoppedEarly: boolean;
  counts: { match_count: number; file_count?: number };
  /** The last line of the text, before the notes. */
  summary?: string;
  lead?: string;
  notes: string[];
  /** Some of what should have been searched was not. */
  isPartial: boolean;
}

/** A path heads its hits, and `--` separates the groups of context that do not touch. */
export function hitItems(hits: readonly Hit[], hasContext: boolean): Item[] {
  return hits.map(({ path, line, endLine, place, text, before, after }, index) => {
    const previous = hits[index - 1] as Hit | undefined;
    const first = line - before.length;
    const isApart = hasContext && previous && previous.line + previous.after.length + 1 < first;
    const rows = [
      ...previous?.path !== path ? [printable(path)] : isApart ? ["--"] : [],
      ...before.map((row, at) => `${first + at}-${row}`),
      `${line}${endLine && endLine > line ? `..${endLine}` : ""}${place ? ` (${place})` : ""}:${text}`,
      ...after.map((row, at) => `${line + 1 + at}-${row}`),
    ];
    const context = { ...before.length > 0 && { before }, ...after.length > 0 && { after } };
    return { line: rows.join("\n"), record: { path, line, end_line: endLine, place, text, ...context } };
  });
}

/** A page always holds its first hit, so that one's context is cut to fit. Says whether it was. */
export function trimContext(hit: Hit, budget: number): boolean {
  const gutter = String(hit.line).length + 1;
  const lines = hit.before.length + hit.after.length;
  let excess = jsonSize(hit) + lines * gutter - budget;
  while (excess > 0 && hit.before.length + hit.after.length > 0) {
    excess -= jsonSize(hit.before.length > hit.after.length ? hit.before.shift() : hit.after.pop()) + gutter;
  }
  return hit.before.length + hit.after.length < lines;
}

export function contentsResult(findings: Findings, asJson: boolean, settings: Settings): SearchResult {
  const { items, offset, total, stoppedEarly, counts, summary, lead, notes, isPartial } = findings;
  const note = [lead ?? [], notes].flat().join(" ") || undefined;
  const page = fitPage({
    items,
    total,
    offset,
    maxItems: items.length,
    line: ({ line, record }) => asJson ? JSON.stringify(record) : line,
    record: ({ record }) => record,
    frame: { note, summary, counts },
  }, settings);
  return {
    status: isPartial ? "partial" : items.length > 0 ? "ok" : "empty",
    matches: page.records,
    ...stoppedEarly ? { match_count: offset + page.records.length } : counts,
    ...page.fields,
    ...stoppedEarly && { hidden_count: undefined },
    note,
    textOnly: { rows: [lead ?? [], page.lines, summary ?? []].flat(), notes },
  };
}
