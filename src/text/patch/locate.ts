// Chooses where a hunk goes.
import type { Fit, LineIndex } from "./line_index.ts";
import { type Hunk, oldLines } from "./model.ts";

/** Where the previous hunk was placed. */
export interface Progress {
  /** The line after the previous hunk. */
  cursor: number;
  /** How far below its stated line the previous hunk was. */
  drift: number;
}

function strictest(fits: Fit[]): Fit[] {
  const by = Object.groupBy(fits, ({ match }) => match.method);
  return by.exact ?? by.trailing_whitespace ?? by.indentation ?? [];
}

/** Hunks mostly come in order, so what lies below the previous one is preferred. */
function preferringLater<T>(find: (from: number) => T[], cursor: number): T[] {
  const later = find(cursor);
  return later.length > 0 || cursor === 0 ? later : find(0);
}

/** The lines where the last of `anchors` stands, below the others. */
export function anchorLines(index: LineIndex, [first, ...rest]: readonly string[], from: number): number[] {
  let lines = [...index.anchors(first, from)];
  for (const anchor of rest) lines = lines.flatMap((line) => [...index.anchors(anchor, line + 1).take(1)]);
  return [...new Set(lines)];
}

function firstFit(index: LineIndex, lines: string[], from: number): Fit[] {
  const loose: Fit[] = [];
  for (const fit of index.fits(lines, from)) {
    if (fit.match.method === "exact") return [fit];
    loose.push(fit);
  }
  return strictest(loose).slice(0, 1);
}

function nearStatedLine(index: LineIndex, lines: string[], stated: number, drift: number): Fit[] {
  for (const line of [stated, stated + drift]) {
    const fit = index.fitAt(line, lines);
    if (fit?.match.method === "exact") return [fit];
  }
  const fits = strictest([...index.fits(lines)]);
  const distance = ({ line }: Fit): number => line === stated ? -1 : Math.abs(line - stated - drift);
  const least = fits.reduce((best, fit) => Math.min(best, distance(fit)), Infinity);
  return fits.filter((fit) => distance(fit) === least);
}

function insertionLines(index: LineIndex, { atEnd, anchors, stated }: Hunk, { cursor, drift }: Progress): number[] {
  if (atEnd || (index.count === 0 && anchors.length === 0)) return [index.count];
  if (anchors.length > 0) {
    return preferringLater((from) => anchorLines(index, anchors, from), cursor).map((at) => at + 1);
  }
  return stated === undefined ? [] : [stated + drift].filter((line) => line >= 0 && line <= index.count);
}

/** The best places for a hunk. It can be applied if there is just one. A hunk that only adds has no `match`. */
export function locate(index: LineIndex, hunk: Hunk, progress: Progress): (Pick<Fit, "line"> & Partial<Fit>)[] {
  const lines = oldLines(hunk);
  if (lines.length === 0) return insertionLines(index, hunk, progress).map((line) => ({ line }));
  if (hunk.atEnd) return [index.fitAt(index.count - lines.length, lines) ?? []].flat();
  if (hunk.anchors.length > 0) {
    return preferringLater((from) => {
      const fits = anchorLines(index, hunk.anchors, from).flatMap((line) => firstFit(index, lines, line));
      return strictest([...new Map(fits.map((fit) => [fit.line, fit])).values()]);
    }, progress.cursor);
  }
  if (hunk.stated !== undefined) return nearStatedLine(index, lines, hunk.stated, progress.drift);
  const fits = strictest([...index.fits(lines)]);
  return preferringLater((from) => fits.filter(({ line }) => line >= from), progress.cursor);
}
