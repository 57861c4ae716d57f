// Guards against writing back what a read showed, or less than that, in place of a file's own text.
import { counted } from "../../base/wording.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import type { Seen } from "../../journal/seen.ts";
import type { Edit } from "../../text/edit/document.ts";
import type { Hunk } from "../../text/patch/model.ts";
import { linesFrom } from "../../text/positions.ts";

/** What read_file adds to a file's text. */
const READ_MARKS = [
  {
    name: "the marker of a clipped line",
    pattern: /… \[\+\d+ bytes clipped\]\r?$/m,
    hint: "Read the line whole with max_line_length: 0, or change only part of it with edit_file.",
  },
  {
    name: "the footer of a read",
    pattern: /: (?:lines |L)\d+-\d+(?: of \d+|\/\d+)?, .{0,60}?(?:hash [0-9a-f]{16}|\d bytes)\.(?: [A-Z]|\r?$)/m,
    hint: "Leave the footer out, and check that you have read the file to its end.",
  },
  {
    name: "the line numbers of a read",
    pattern: /^(?=[ \d]{6}→) *\d+→/m,
    hint: "Send the lines without their numbers.",
  },
];

const LONGEST_PLACEHOLDER = 120;
const COMMENT = /^(\{?\/[/*]|#|--|<!--|[;%[(…]|\.\.\.)/;
/** As in "rest of the code unchanged". */
const REST_UNCHANGED = /\b(rest|remainder|remaining)\b.*\b(unchanged|the same|omitted|as before|as is)\b/i;
/** As in "... existing code ...". */
const ELIDED =
  /(\.\.\.|…).{0,3}(\b(the )?(rest of|existing|remaining|previous|unchanged|same as)\b)|\b(rest of|existing code|unchanged)\b.*(\.\.\.|…)/i;
const PLACEHOLDER_WORD = /rest|remain|existing|previous|unchanged|same as/i;
const FEWEST_LINES_REPLACED = 2;
/** No mark or placeholder is shorter. */
const SHORTEST_FINDING = 7;

/** A piece of new text, and what it takes the place of. */
export interface TextChange {
  added: string;
  removed: string;
  /** The file's whole text before the change. It is asked for only when there is something to compare. */
  original(): string;
}

function trimmedLines(text: string): Set<string> {
  return new Set(linesFrom(text, 0).map((line) => line.trim()));
}

function isPlaceholder(line: string): boolean {
  return line.length <= LONGEST_PLACEHOLDER && COMMENT.test(line) && (REST_UNCHANGED.test(line) || ELIDED.test(line));
}

function placeholderIn({ added, removed, original }: TextChange): string | undefined {
  if (!removed || !PLACEHOLDER_WORD.test(added)) return undefined;
  const candidates = linesFrom(added, 0).map((line) => line.trim()).filter(isPlaceholder);
  const placeholder = candidates.take(100).find((line) => !original().includes(line));
  if (!placeholder) return undefined;
  const kept = trimmedLines(added);
  const dropped = linesFrom(removed, 0).filter((line) => line.trim() !== "" && !kept.has(line.trim()));
  return dropped.take(FEWEST_LINES_REPLACED).toArray().length === FEWEST_LINES_REPLACED ? placeholder : undefined;
}

/** Looks for the marks of a read and for placeholders. Returns whether it found any. */
export function guardNewText(plan: Plan, file: AllowedPath, change: TextChange): boolean {
  const mark = READ_MARKS.find(({ pattern }) => pattern.test(change.added) && !pattern.test(change.original()));
  if (mark) {
    const message = `The new text of ${file.shown} holds ${mark.name}, which is not part of the file.`;
    plan.advice.add({ kind: "rewrite", message, hint: mark.hint });
    return true;
  }
  const placeholder = placeholderIn(change);
  if (!placeholder) return false;
  const message = `In ${file.shown}, the placeholder ${JSON.stringify(placeholder)} takes the place of real lines.`;
  plan.advice.add({ kind: "loss", message, hint: "Undo this unless they were meant to go." });
  return true;
}

/** `guardNewText` for each edit of `text`, up to the first finding. */
export function guardEdits(plan: Plan, file: AllowedPath, text: string, edits: Iterable<Edit>): void {
  let previous = "";
  for (const { start, end, text: added } of edits) {
    if (added.length < SHORTEST_FINDING || added === previous) continue;
    if (guardNewText(plan, file, { added, removed: text.slice(start, end), original: () => text })) return;
    previous = added;
  }
}

/** `guardNewText` for the hunks of a patch. Call it before they are written. */
export function guardHunks(plan: Plan, file: AllowedPath, hunks: readonly Hunk[]): void {
  let text: string | undefined;
  const original = (): string => text ??= plan.kind(file) === "file" ? new TextDecoder().decode(plan.read(file)) : "";
  for (const { lines } of hunks) {
    const marked = (mark: string): string =>
      lines.filter((line) => line.mark === mark).map((line) => line.text).join("\n");
    if (guardNewText(plan, file, { added: marked("+"), removed: marked("-"), original })) return;
  }
}

/** Warns if an overwrite drops lines that the client has neither read nor written. */
export function guardUnshownLines(plan: Plan, file: AllowedPath, seen: Seen, { added, removed }: TextChange): void {
  const shown = seen.linesOf(file.real);
  const unshown = shown?.unshown ?? [[1, Infinity]];
  if (unshown.length === 0) return;
  const kept = trimmedLines(added);
  let [number, count, firstDropped] = [0, 0, 0];
  for (const line of linesFrom(removed, 0)) {
    number++;
    const isUnshown = unshown.some(([first, last]) => first <= number && number <= last);
    if (!isUnshown || line.trim() === "" || kept.has(line.trim())) continue;
    count++;
    firstDropped ||= number;
  }
  if (count === 0) return;
  const message = `This drops ${
    counted(count, "line")
  } of ${file.shown} that you have not read, from line ${firstDropped}.`;
  // A file that was never opened is usually replaced on purpose. One that was read in part is not.
  plan.advice.add(
    shown ? { kind: "loss", message, hint: "Undo this unless they were meant to go." } : { kind: "unread", message },
  );
}
