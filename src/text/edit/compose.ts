// Composes successive lists of edits into one list for the original text, so that its bytes are spliced only once.
import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { Edit } from "./splicer.ts";

/** Gathers edits into a list. Throws TOO_LARGE before memory runs out. */
export function collectEdits(edits: Iterable<Edit>): Edit[] {
  const list: Edit[] = [];
  let added = 0;
  for (const edit of edits) {
    list.push(edit);
    added += edit.text.length;
    requireFewEdits(list.length, added);
  }
  return list;
}

/** Throws TOO_LARGE if a list cannot hold `count` edits with this many characters of new text. */
export function requireFewEdits(count: number, newCharacters: number): void {
  if (count <= LIMITS.replacements.value && newCharacters <= LIMITS.newText.value) return;
  const message = `That is over ${LIMITS.replacements.text}, or over ${LIMITS.newText.text} of new text.`;
  throw new ToolError("TOO_LARGE", message, "Replace less in one call.");
}

export function applyEdits(text: string, edits: readonly Edit[]): string {
  const pieces = edits.map((edit, index) => text.slice(edits[index - 1]?.end ?? 0, edit.start) + edit.text);
  return pieces.join("") + text.slice(edits.at(-1)?.end ?? 0);
}

/** One list with the effect of `first` and then `second`. `middle` is the text between the two. */
export function composeEdits(first: readonly Edit[], middle: string, second: readonly Edit[]): Edit[] {
  const composed: Edit[] = [];
  // `growth` turns an offset of the first text into one of `middle`, behind the edits taken so far.
  let [early, late, growth] = [0, 0, 0];
  const nextEarly = (): number => early < first.length ? first[early].start + growth : Infinity;
  const nextLate = (): number => second[late]?.start ?? Infinity;
  while (early < first.length || late < second.length) {
    let reach = Math.min(nextEarly(), nextLate());
    let [copied, text] = [reach, ""];
    const start = reach - growth;
    while (Math.min(nextEarly(), nextLate()) <= reach) {
      if (nextEarly() <= reach) {
        const edit = first[early++];
        growth += edit.text.length - (edit.end - edit.start);
        reach = Math.max(reach, edit.end + growth);
      } else {
        const edit = second[late++];
        text += middle.slice(copied, edit.start) + edit.text;
        copied = edit.end;
        reach = Math.max(reach, edit.end);
      }
    }
    const edit = { start, end: reach - growth, text: text + middle.slice(copied, reach) };
    // An edit that comes through unchanged is kept, since a copy of each would double the memory.
    composed.push(isSame(edit, second[late - 1]) ? second[late - 1] : edit);
  }
  return collectEdits(composed);
}

function isSame(edit: Edit, other: Edit | undefined): boolean {
  return edit.start === other?.start && edit.end === other.end && edit.text === other.text;
}
