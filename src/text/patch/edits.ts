// Turns hunks into edits of a text.
import type { Edit } from "../edit/document.ts";
import { adaptLines, type MatchMethod } from "../edit/match_lines.ts";
import { LineIndex } from "./line_index.ts";
import { locate } from "./locate.ts";
import type { Misfit } from "./misfit.ts";
import { type Hunk, newLines, oldLines } from "./model.ts";

export interface Placed {
  /** In order, with no overlap. */
  edits: Edit[];
  /** The methods other than "exact" that some hunk needed. */
  loosened: MatchMethod[];
}

type NumberedEdit = Edit & { number: number };

/** One edit for each run of changed lines, so that context is never rewritten and hunks may share it. */
function* runsOf(index: LineIndex, hunk: Hunk, line: number, after: string[]): Generator<Edit> {
  let run: Edit | undefined;
  let next = 0;
  for (const { mark } of hunk.lines) {
    if (mark === " ") {
      if (run) yield run;
      run = undefined;
    } else run ??= { start: index.offsetOf(line), end: 0, text: "" };
    if (mark !== "+") line++;
    if (mark === "+") run!.text += `${after[next]}\n`;
    if (mark !== "-") next++;
    if (run) run.end = index.offsetOf(line);
  }
  if (run) yield run;
}

/** Edits were found as if `text` ended in LF. This fits the last to its real end, and to the end that is wanted. */
function settleEnd(edits: Edit[], text: string, wholeLength: number, finalNewline: boolean): void {
  if (edits.at(-1)?.end !== wholeLength) edits.push({ start: wholeLength, end: wholeLength, text: "" });
  const last = edits.at(-1)!;
  if (last.start > text.length) Object.assign(last, { start: text.length, text: `\n${last.text}` });
  last.end = text.length;
  if (finalNewline) return;
  if (last.text) last.text = last.text.slice(0, -1);
  else last.start = Math.max(0, last.start - 1);
}

/** Every hunk is found in the text as it is, so their order matters only for choosing among equal matches. */
export function placeHunks(text: string, hunks: readonly Hunk[]): Placed | Misfit {
  const endsInNewline = text === "" || text.endsWith("\n");
  const wanted = hunks.flatMap((hunk) => [...hunk.anchors, ...oldLines(hunk)]);
  const index = new LineIndex(endsInNewline ? text : `${text}\n`, wanted);
  const progress = { cursor: 0, drift: 0 };
  const runs: NumberedEdit[] = [];
  const loosened = new Set<MatchMethod>();
  for (const [at, hunk] of hunks.entries()) {
    const places = locate(index, hunk, progress);
    if (places.length !== 1) return { index, hunk, number: at + 1, rivals: places.map(({ line }) => line) };
    const [{ line, match }] = places;
    const before = oldLines(hunk);
    let after = newLines(hunk);
    if (match && match.method !== "exact") {
      loosened.add(match.method);
      after = adaptLines(index.slice(line, before.length), match, before, after);
    }
    for (const run of runsOf(index, hunk, line, after)) runs.push({ ...run, number: at + 1 });
    progress.cursor = line + before.length;
    if (match && hunk.stated !== undefined) progress.drift = line - hunk.stated;
  }

  const edits: NumberedEdit[] = [];
  for (const run of runs.sort((a, b) => a.start - b.start || a.end - b.end)) {
    const { number, start, end } = run;
    const last = edits.at(-1);
    if (!last || last.end < start) edits.push(run);
    else if (last.end === start) Object.assign(last, { end, number, text: last.text + run.text });
    else return { index, hunk: hunks[number - 1], number, rivals: [], overlaps: last.number };
  }
  const finalNewline = hunks.findLast((hunk) => hunk.finalNewline !== undefined)?.finalNewline ?? endsInNewline;
  settleEnd(edits, text, index.text.length, finalNewline);
  return { edits, loosened: [...loosened] };
}
