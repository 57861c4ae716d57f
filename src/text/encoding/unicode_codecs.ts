import { Buffer } from "node:buffer";
import { assertWellFormed, type Codec } from "./codec.ts";

const utf8Decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const utf8Encoder = new TextEncoder();

/** How many bytes a decoder takes at `at` for one character, or for one U+FFFD if the sequence breaks off. */
function utf8Step(bytes: Uint8Array, at: number): number {
  const lead = bytes[at];
  if (lead < 0xc2 || lead > 0xf4) return 1;
  // These limits on the second byte rule out overlong forms, surrogates and values past U+10FFFF.
  const lowest = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
  const highest = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
  if (!(bytes[at + 1] >= lowest && bytes[at + 1] <= highest)) return 1;
  const whole = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  let length = 2;
  while (length < whole && (bytes[at + length] & 0xc0) === 0x80) length++;
  return length;
}

export const UTF8: Codec = {
  newline: Uint8Array.of(10),
  decode: (bytes) => utf8Decoder.decode(bytes),
  encode(text) {
    assertWellFormed(text);
    return utf8Encoder.encode(text);
  },
  locator(bytes, text) {
    if (bytes.length === text.length) return (offset) => offset;
    let at = 0;
    let units = 0;
    return (offset) => {
      while (units < offset) {
        const step = utf8Step(bytes, at);
        at += step;
        units += step === 4 ? 2 : 1;
      }
      return at;
    };
  },
};

function utf16(bigEndian: boolean): Codec {
  return {
    newline: bigEndian ? Uint8Array.of(0, 10) : Uint8Array.of(10, 0),
    decode(bytes) {
      // An odd last byte is left out of the text, so that no edit is written at an odd offset after it.
      const units = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length - bytes.length % 2);
      return (bigEndian ? Buffer.from(units).swap16() : units).toString("utf16le").toWellFormed();
    },
    encode(text) {
      assertWellFormed(text);
      const units = Buffer.from(text, "utf16le");
      return bigEndian ? units.swap16() : units;
    },
    locator: () => (offset) => offset * 2,
  };
}

export const UTF16LE: Codec = utf16(false);
export const UTF16BE: Codec = utf16(true);
