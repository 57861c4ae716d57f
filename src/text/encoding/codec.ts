import { ToolError } from "../../base/errors.ts";

/** What a decoder puts in place of bytes that mean nothing in its encoding. */
export const REPLACEMENT = "\ufffd";

export interface Codec {
  /** Keeps a BOM. Bytes that are not valid become U+FFFD, so the text is always well formed. */
  decode(bytes: Uint8Array): string;
  /** Throws ENCODING for a character that the encoding cannot hold. */
  encode(text: string): Uint8Array;
  /** The bytes of LF. */
  readonly newline: Uint8Array;
  /**
   * Turns offsets in `text`, which is `decode(bytes)`, into offsets in `bytes`. Ask in rising order and never inside a
   * character; all the answers together then cost one pass.
   */
  locator(bytes: Uint8Array, text: string): (offset: number) => number;
}

/** Like `"é" (U+00E9)`. */
export function describeCharacter(character: string): string {
  const code = character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0");
  return `${JSON.stringify(character)} (U+${code})`;
}

/** No encoding holds half of a surrogate pair. */
export function assertWellFormed(text: string): void {
  if (text.isWellFormed()) return;
  throw new ToolError(
    "ENCODING",
    `The text holds ${describeCharacter(/\p{Surrogate}/u.exec(text)![0])}, which is only half of a character.`,
    "Send the whole character, or leave it out.",
  );
}
