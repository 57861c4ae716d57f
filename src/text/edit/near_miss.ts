// Says where a text that did not match came closest. It informs errors and never chooses what to change.
import { describeCharacter } from "../encoding/codec.ts";
import { lineEnd, lineNumbersAt, linesFrom, startOfLineAbove } from "../positions.ts";
import { withoutBlanks } from "./indentation.ts";
import { foldCase } from "./match_literal.ts";

const MOST_PROBES = 24;
const MOST_HITS = 500;
const PROBED_LINES = 40;
const PROBE_LENGTH = 80;
const QUOTED_LINES = 12;
const QUOTED_WIDTH = 200;

export interface NearMiss {
  /** The line that `text` starts on, from 1. */
  line: number;
  /** The file's own text, cut short if long. */
  text: string;
  /** A sentence that names the first difference. */
  difference: string;
}

/** Pieces of the wanted lines to look for: whole lines, then words, then parts of words. */
function probesOf(wanted: string[]): { piece: string; line: number }[] {
  const lines = wanted.slice(0, PROBED_LINES).map((line) => foldCase(withoutBlanks(line).slice(0, PROBE_LENGTH)));
  return [/.+/g, /[\p{L}\p{N}_]{2,}/gu, /\S{4}/g].flatMap((pattern) =>
    lines.flatMap((text, line) => (text.match(pattern) ?? []).map((piece) => ({ piece, line })))
      .sort((a, b) => b.piece.length - a.piece.length).slice(0, MOST_PROBES / 2)
  ).slice(0, MOST_PROBES);
}

/** Each hit of a probe votes for the line where the wanted text would then start. */
function likeliestStart(text: string, wanted: string[]): number | undefined {
  const folded = foldCase(text);
  const votes = new Map<number, number>();
  for (const { piece, line } of probesOf(wanted)) {
    let at = folded.indexOf(piece);
    for (let hits = 0; at >= 0 && hits < MOST_HITS; hits++, at = folded.indexOf(piece, lineEnd(folded, at))) {
      const start = startOfLineAbove(text, at, line) ?? 0;
      votes.set(start, (votes.get(start) ?? 0) + piece.length);
    }
  }
  return [...votes].sort((a, b) => b[1] - a[1] || a[0] - b[0])[0]?.[0];
}

/** Where in `line` a text that may start in mid-line lines up: by its longest start there, or else its longest end. */
function alignment(line: string, sent: string): number {
  if (line.length <= QUOTED_WIDTH && sent.length * 1.5 > line.length && !line.includes(sent)) return 0;
  for (let length = Math.min(sent.length, PROBE_LENGTH); length > 0; length >>= 1) {
    const head = line.indexOf(sent.slice(0, length));
    if (head >= 0) return head;
    const tail = line.indexOf(sent.slice(-length));
    if (tail >= 0) return Math.max(0, tail + length - sent.length);
  }
  return 0;
}

function nameAt(line: string, column: number): string {
  return column < line.length ? describeCharacter(String.fromCodePoint(line.codePointAt(column)!)) : "the line's end";
}

function excerpt(line: string, around: number): string {
  const start = line.length > QUOTED_WIDTH ? Math.max(0, around - QUOTED_WIDTH / 2) : 0;
  const end = start + QUOTED_WIDTH;
  return `${start > 0 ? "…" : ""}${line.slice(start, end).toWellFormed()}${end < line.length ? "…" : ""}`;
}

/** A difference in more than blanks is the one worth naming, since blanks alone are often forgiven. */
function firstDifferingLine(wanted: string[], found: string[]): number {
  const differs = (tidy: (line: string) => string) => (sent: string, at: number): boolean => {
    if (at >= found.length) return true;
    const [ours, theirs] = [tidy(sent), tidy(found[at])];
    if (at === wanted.length - 1) return at === 0 ? !theirs.includes(ours) : !theirs.startsWith(ours);
    return at === 0 ? !theirs.endsWith(ours) : theirs !== ours;
  };
  const inSubstance = wanted.findIndex(differs(withoutBlanks));
  return inSubstance >= 0 ? inSubstance : wanted.findIndex(differs(String));
}

/** Undefined if nothing in `text` resembles `needle`. It makes a few dozen passes over `text`. */
export function nearMiss(text: string, needle: string): NearMiss | undefined {
  const wanted = needle.replace(/\n$/, "").split("\n");
  const start = likeliestStart(text, wanted);
  if (start === undefined) return undefined;
  const found = [...linesFrom(text, start).take(wanted.length)];
  const [firstLine] = lineNumbersAt(text, [start]);
  const differing = firstDifferingLine(wanted, found);
  const at = differing >= 0 ? differing : wanted.length - 1;

  let column = 0;
  let difference = `The file ends after line ${firstLine + found.length - 1}.`;
  if (at < found.length) {
    const inBlanks = withoutBlanks(found[at]) === withoutBlanks(wanted[at]);
    const sent = inBlanks ? wanted[at] : withoutBlanks(wanted[at]);
    const indent = inBlanks ? 0 : Math.max(0, found[at].search(/[^ \t]/));
    const offset = indent + (at === 0 && !inBlanks ? alignment(foldCase(found[at].slice(indent)), foldCase(sent)) : 0);
    let same = 0;
    while (same < sent.length && sent.codePointAt(same) === found[at].codePointAt(offset + same)) same++;
    column = offset + same;
    const [has, expected] = [nameAt(found[at], column), nameAt(sent, same)];
    difference = has === expected
      ? `Line ${firstLine + at} has no line ending.`
      : `At line ${firstLine + at}, column ${column + 1}, the file has ${has} where you sent ${expected}.`;
  }
  const top = Math.max(0, Math.min(at - QUOTED_LINES / 2, found.length - QUOTED_LINES));
  const quoted = found.slice(top, top + QUOTED_LINES).map((line, row) => excerpt(line, top + row === at ? column : 0));
  return { line: firstLine + top, text: quoted.join("\n"), difference };
}
