import type { Codec } from "../encoding/codec.ts";
import { codecFor, type Encoding } from "../encoding/encodings.ts";
import { endingOf, type LineEnding } from "../line_endings.ts";
import { type Edit, Splicer } from "./splicer.ts";

export type { Edit };

const BOM = "\ufeff";

/** A file's bytes and a view of them as text. Edits are found in the view and spliced into the bytes. */
export class TextDocument {
  /** The view: decoded, without the BOM, and with every line ending as LF. */
  readonly text: string;
  /** Undefined if no line has one. */
  readonly ending: LineEnding | "mixed" | undefined;
  readonly #decoded: string;

  private constructor(readonly bytes: Uint8Array, readonly encoding: Encoding, readonly codec: Codec) {
    this.#decoded = codec.decode(bytes.subarray(encoding.bomLength));
    this.ending = endingOf(this.#decoded);
    this.text = this.#withLf(this.#decoded);
  }

  static async from(bytes: Uint8Array, encoding: Encoding): Promise<TextDocument> {
    return new TextDocument(bytes, encoding, await codecFor(encoding.label));
  }

  /** A caller's text in the view's form. If the file has no line ending to follow, the text keeps its own. */
  toView(text: string): string {
    const repeatsBom = this.encoding.bomLength > 0 && text.startsWith(BOM) && !this.text.includes(BOM);
    return this.#withLf(repeatsBom ? text.slice(1) : text);
  }

  #withLf(text: string): string {
    if (this.ending === undefined) return text;
    const view = text.replace(/\r\n/g, "\n");
    return this.ending === "\r" ? view.replace(/\r/g, "\n") : view;
  }

  /**
   * The bytes after `edits`, which are in the view's offsets and form, rising, and do not overlap. Every byte outside
   * them is copied. Inside one, lines that stay keep their bytes and new lines take the ending in use there.
   * Throws ENCODING for text that the encoding cannot hold, and for new non-ASCII text if the encoding is a guess.
   */
  splice(edits: Iterable<Edit>): Uint8Array {
    return new Splicer(this, this.#decoded).splice(edits);
  }
}
