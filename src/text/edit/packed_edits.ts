// Edits in a form that passes between threads quickly, even if there are millions.
import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { Edit } from "./splicer.ts";

export interface PackedEdits {
  /** Three for each edit: its start, its end, and where its text ends in `texts`. */
  numbers: Uint32Array;
  /** The edits' texts, joined. An edit with the same text as the one before adds nothing, and has `SAME_TEXT`. */
  texts: string;
}

const SAME_TEXT = 0xffffffff;

export function packEdits(edits: Iterable<Edit>): PackedEdits {
  let numbers = new Uint32Array(12);
  let used = 0;
  let texts = "";
  let last: string | undefined;
  for (const { start, end, text } of edits) {
    if (used === numbers.length) {
      const larger = new Uint32Array(used * 2);
      larger.set(numbers);
      numbers = larger;
    }
    if (text !== last) texts += text;
    if (texts.length > LIMITS.newText.value) {
      throw new ToolError("TOO_LARGE", `That is over ${LIMITS.newText.text} of new text.`, "Replace less in one call.");
    }
    numbers[used++] = start;
    numbers[used++] = end;
    numbers[used++] = text === last ? SAME_TEXT : texts.length;
    last = text;
  }
  return { numbers: numbers.subarray(0, used), texts };
}

/** The edits are made lazily, and can be iterated again. */
export function unpackEdits({ numbers, texts }: PackedEdits): Iterable<Edit> {
  return {
    *[Symbol.iterator](): Generator<Edit> {
      let text = "";
      for (let at = 0, textStart = 0; at < numbers.length; at += 3) {
        const textEnd = numbers[at + 2];
        if (textEnd !== SAME_TEXT) {
          text = texts.slice(textStart, textEnd);
          textStart = textEnd;
        }
        yield { start: numbers[at], end: numbers[at + 1], text };
      }
    },
  };
}
