import { Buffer, isAscii, isUtf8 } from "node:buffer";
import type { BufferEncoding } from "just-bash/browser";
import { ToolError } from "../../base/errors.ts";
import { REPLACEMENT } from "../../text/encoding/codec.ts";

/** Half a surrogate pair is in no real text, so U+DC80 to U+DCFF can stand for the bytes 0x80 to 0xFF. */
const ESCAPE_BASE = 0xdc00;
const ESCAPED_BYTE = /[\udc80-\udcff]/u;
const REAL_NON_ASCII = /[^\0-\x7f\udc80-\udcff]/u;
const DAMAGE_MARKS = [REPLACEMENT, ...Array.from({ length: 0x80 }, (_, low) => String.fromCharCode(0x80 + low))];

/** Carries bytes that are not UTF-8 through commands such as sed, or refuses to write them if they were damaged. */
export class Transcoder {
  /** What a command that decodes by itself turns such bytes into: U+FFFD, or their meaning in Latin-1. */
  readonly #suspect = new Set<string>();
  /** The same characters, where they were really in UTF-8 text. */
  readonly #genuine = new Set<string>();

  /** Records the characters in some input. Call it for the script, and for every file that the script reads. */
  note(bytes: Uint8Array): void {
    if (isUtf8(bytes)) return damageMarks(bytes, "utf8").forEach((found) => this.#genuine.add(found));
    this.#suspect.add(REPLACEMENT);
    damageMarks(bytes, "latin1").forEach((found) => this.#suspect.add(found));
  }

  decode(bytes: Uint8Array, encoding: BufferEncoding): string {
    if (!isUtf8Name(encoding) || isUtf8(bytes)) return asBuffer(bytes).toString(encoding);
    return Buffer.from(Uint16Array.from(bytes, (byte) => byte < 0x80 ? byte : ESCAPE_BASE + byte).buffer)
      .toString("utf16le");
  }

  encode(content: string | Uint8Array, encoding: BufferEncoding, name: string): Uint8Array {
    const isEscaped = typeof content === "string" && isUtf8Name(encoding) && ESCAPED_BYTE.test(content);
    if (isEscaped && REAL_NON_ASCII.test(content)) throw wouldDamage(name);
    // Latin-1 keeps the low byte of each unit, which undoes the escape.
    const bytes = typeof content === "string" ? Buffer.from(content, isEscaped ? "latin1" : encoding) : content;
    const written = this.#suspect.size > 0 && isUtf8(bytes) ? damageMarks(bytes, "utf8") : [];
    if (written.some((found) => this.#suspect.has(found) && !this.#genuine.has(found))) throw wouldDamage(name);
    return bytes;
  }
}

function damageMarks(bytes: Uint8Array, encoding: "utf8" | "latin1"): string[] {
  if (isAscii(bytes)) return [];
  const text = asBuffer(bytes).toString(encoding);
  return DAMAGE_MARKS.filter((character) => text.includes(character));
}

function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

function isUtf8Name(encoding: string): boolean {
  return encoding === "utf8" || encoding === "utf-8";
}

function wouldDamage(name: string): ToolError {
  return new ToolError(
    "ENCODING",
    `The script read a file that is not UTF-8, and what it wrote to ${name} would be damaged.`,
    "Use edit_file or project_replace, which keep a file's encoding.",
  );
}
