// Reads a text file of any size as a series of documents, each of whole lines.
import { Buffer } from "node:buffer";
import { ToolError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { TextDocument } from "../text/edit/document.ts";
import { countLineEnds } from "../text/edit/within_lines.ts";
import type { TextFormat } from "./decoder.ts";
import type { ByteSource } from "./line_reader.ts";

export const TEXT_BLOCK_BYTES = 512 * 1024;

export interface TextBlock {
  document: TextDocument;
  firstLine: number;
  isLast: boolean;
  /**
   * Leaves the text from `offset`, which starts a line, to the next block. It is for a row that goes on past this one.
   * Gives the number of bytes left.
   */
  leaveFrom(offset: number): number;
}

/** Throws TOO_LARGE for a line, or for text that is left again and again, of over `LIMITS.searchedLine`. */
export async function* textBlocks(source: ByteSource, { encoding, codec }: TextFormat): AsyncGenerator<TextBlock> {
  const head = await TextDocument.from(source.read(0, TEXT_BLOCK_BYTES), encoding);
  const newline = head.ending === "\r" ? codec.encode("\r") : codec.newline;
  let [start, firstLine, length] = [0, 1, TEXT_BLOCK_BYTES];
  while (start < source.size) {
    const read = source.read(start, Math.min(length, source.size - start));
    const isLast = start + length >= source.size;
    let end = isLast ? read.length : afterLastNewline(read, newline, read.length);
    const document = await TextDocument.from(read.subarray(0, end), start ? { ...encoding, bomLength: 0 } : encoding);
    let lines = countLineEnds(document.text);
    const leaveFrom = (offset: number): number => {
      for (let left = countLineEnds(document.text, offset); left > 0; left--, lines--) {
        end = afterLastNewline(read, newline, end - newline.length);
      }
      return document.bytes.length - end;
    };
    if (end > 0) yield { document, firstLine, isLast, leaveFrom };
    if (isLast) return;
    if (end === 0 && length >= LIMITS.searchedLine.value) {
      const message = `The line or row that starts on line ${firstLine} is over ${LIMITS.searchedLine.text}.`;
      throw new ToolError("TOO_LARGE", message, "If the file is a table, look there for a quote that is never closed.");
    }
    start += end;
    firstLine += lines;
    length = end === 0 ? length * 2 : TEXT_BLOCK_BYTES;
  }
}

/** The offset after the last newline that ends at or before `end`, or 0. */
function afterLastNewline(bytes: Uint8Array, newline: Uint8Array, end: number): number {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = end - newline.length; at >= 0; at--) {
    at = buffer.lastIndexOf(newline, at);
    // In UTF-16 and UTF-32, the same bytes can straddle two characters.
    if (at >= 0 && at % newline.length === 0) return at + newline.length;
  }
  return 0;
}
