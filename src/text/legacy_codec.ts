import { Buffer } from "node:buffer";
import { ToolError } from "../errors.ts";
import { assertWellFormed, type Codec, describeCharacter, REPLACEMENT } from "./codec.ts";

const LONGEST_CHARACTER = 4;

interface Step {
  bytes: number;
  units: number;
}

/** The codec for any encoding that iconv-lite has, or undefined if it has none by that label. */
export async function legacyCodec(label: string): Promise<Codec | undefined> {
  const { default: iconv } = await import("iconv-lite");
  if (!iconv.encodingExists(label)) return undefined;
  const decode = (bytes: Uint8Array): string =>
    iconv.decode(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), label, { stripBOM: false }).toWellFormed();
  const encodeLossily = (text: string): Uint8Array => iconv.encode(text, label, { addBOM: false });
  const newline = encodeLossily("\n");
  // Single-byte tables give U+FFFD the value of an unassigned byte, which would pass for a round trip.
  const replacement = encodeLossily(REPLACEMENT);
  const holdsReplacement = replacement.length === LONGEST_CHARACTER;
  const survives = (text: string, bytes: Uint8Array): boolean =>
    decode(bytes) === text && (holdsReplacement || !text.includes(REPLACEMENT));

  function encode(text: string): Uint8Array {
    assertWellFormed(text);
    const bytes = encodeLossily(text);
    if (survives(text, bytes)) return bytes;
    const culprit = [...new Set(text)].find((character) => !survives(character, encodeLossily(character)));
    throw new ToolError(
      "ENCODING",
      `${label} cannot hold ${culprit ? describeCharacter(culprit) : "this text"}.`,
      'Use a character or an escape that it can hold, or convert the file with write_file and encoding: "utf-8".',
    );
  }

  /** The shortest run of bytes at `at` that decodes to what `text` has at `offset`. */
  function measure(bytes: Uint8Array, at: number, text: string, offset: number): Step {
    for (let length = newline.length; length <= LONGEST_CHARACTER; length += newline.length) {
      const piece = decode(bytes.subarray(at, at + length));
      if (piece && text.startsWith(piece, offset)) return { bytes: length, units: piece.length };
    }
    throw new ToolError("ENCODING", `Byte ${at} is not valid ${label}.`, "Pass the file's true encoding.");
  }

  // Encoding the text again would not do: several byte sequences may decode to one character.
  function locator(bytes: Uint8Array, text: string): (offset: number) => number {
    const steps = new Map<number, Step>();
    let at = 0;
    let units = 0;
    return (offset) => {
      while (units < offset) {
        const unit = text.charCodeAt(units);
        if (unit === 0xfffd) {
          const real = holdsReplacement && replacement.every((byte, index) => bytes[at + index] === byte);
          at += real ? replacement.length : newline.length;
          units++;
        } else if (unit < 0x80 && unit === bytes[at]) {
          at += newline.length;
          units++;
        } else {
          const key = (bytes[at] << 24) | (bytes[at + 1] << 16) | unit;
          let step = steps.get(key);
          if (!step) steps.set(key, step = measure(bytes, at, text, units));
          at += step.bytes;
          units += step.units;
        }
      }
      return Math.min(at, bytes.length);
    };
  }

  return { decode, encode, newline, locator };
}
