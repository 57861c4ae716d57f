import { Buffer } from "node:buffer";
import { ToolError } from "../../base/errors.ts";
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
  const holdsReplacement = encodeLossily(REPLACEMENT).length === LONGEST_CHARACTER;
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
    throw unsplittable(at);
  }

  function unsplittable(at: number): ToolError {
    const message = `The ${label} text near byte ${at} cannot be split into characters.`;
    return new ToolError("ENCODING", message, "Pass the file's true encoding, or keep the edit clear of that place.");
  }

  /** U+FFFD stands for one bad byte, unless it comes from a four-byte sequence that is whole but means nothing. */
  function measureReplacement(ahead: Uint8Array): Step {
    const piece = holdsReplacement && ahead.length === LONGEST_CHARACTER ? decode(ahead) : "";
    return /^\ufffd{1,2}$/.test(piece) ? { bytes: ahead.length, units: piece.length } : { bytes: 1, units: 1 };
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
          const step = measureReplacement(bytes.subarray(at, at + LONGEST_CHARACTER));
          at += step.bytes;
          units += step.units;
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
      // A few sequences read as two characters, and have no byte between them.
      if (units > offset) throw unsplittable(at);
      return Math.min(at, bytes.length);
    };
  }

  return { decode, encode, newline, locator };
}
