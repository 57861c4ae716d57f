import { ToolError } from "../../base/errors.ts";
import { lineNumbersAt } from "../positions.ts";
import { applyEdits, composeEdits, requireFewEdits } from "./compose.ts";
import type { Edit } from "./splicer.ts";

/** Edits of one text that do not overlap. Adding some costs their size, however many the set holds. */
export class EditSet {
  #edits: Edit[] = [];
  #newCharacters = 0;
  /** 1 for each character of the text that an edit replaces. */
  readonly #replaced: Uint8Array;
  #result?: string;

  constructor(readonly text: string) {
    this.#replaced = new Uint8Array(text.length);
  }

  get isEmpty(): boolean {
    return this.#edits.length === 0;
  }

  inOrder(): Edit[] {
    return this.#edits.sort((a, b) => a.start - b.start);
  }

  /** The text with the edits made. */
  result(): string {
    return this.#result ??= applyEdits(this.text, this.inOrder());
  }

  /** Adds edits of the text, all or none. Throws VALIDATION if one overlaps an edit in the set. */
  add(edits: readonly Edit[]): void {
    const newCharacters = edits.reduce((sum, edit) => sum + edit.text.length, this.#newCharacters);
    requireFewEdits(this.#edits.length + edits.length, newCharacters);
    for (const { start, end } of edits) {
      const clash = this.#replaced.subarray(start, end).indexOf(1);
      if (clash < 0) continue;
      const message = `old_text overlaps an earlier edit, on line ${lineNumbersAt(this.text, [start + clash])[0]}.`;
      throw new ToolError("VALIDATION", message, "Join the two into one edit.");
    }
    this.#take(edits);
  }

  /** Adds edits of the result. */
  addToResult(edits: readonly Edit[]): void {
    const composed = composeEdits(this.inOrder(), this.result(), edits);
    this.#edits = [];
    this.#newCharacters = 0;
    this.#take(composed);
  }

  #take(edits: readonly Edit[]): void {
    for (const edit of edits) {
      this.#edits.push(edit);
      this.#newCharacters += edit.text.length;
      this.#replaced.fill(1, edit.start, edit.end);
    }
    this.#result = undefined;
  }
}
