import { Buffer } from "node:buffer";
import WordExtractor from "word-extractor";
import type { TextWriter } from "../document_text.ts";
import { encrypted, unsupported } from "../failures.ts";

/** The main stream starts at a multiple of this, with one of these numbers. */
const SMALLEST_SECTOR = 64;
const SIGNATURE = { word97: 0xa5ec, word95: 0xa5dc };
const IS_ENCRYPTED = 0x100;

export async function readDoc(bytes: Uint8Array, out: TextWriter): Promise<void> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  checkHeader(buffer);
  const document = await new WordExtractor().extract(buffer);
  // The filter would turn curly quotes and dashes into ASCII.
  const options = { filterUnicode: false };
  const parts: Record<string, string> = {
    "text boxes": document.getTextboxes(options),
    "headers and footers": document.getHeaders(options),
    "footnotes": document.getFootnotes(options),
    "endnotes": document.getEndnotes(options),
    "comments": document.getAnnotations(options),
  };
  for (const line of document.getBody(options).split("\n")) out.paragraph(line);
  for (const [name, text] of Object.entries(parts)) {
    if (text.trim()) out.section("part", name);
    for (const line of text.split("\n")) out.paragraph(line);
  }
}

/** The library would read an encrypted file as if it were plain. */
function checkHeader(buffer: Buffer): void {
  for (let at = 512; at + 12 <= buffer.length; at += SMALLEST_SECTOR) {
    const [signature, version] = [buffer.readUInt16LE(at), buffer.readUInt16LE(at + 2)];
    if (version > 0x200) continue;
    if (signature === SIGNATURE.word95) throw unsupported("from Word 95 or earlier");
    if (signature !== SIGNATURE.word97) continue;
    if (buffer.readUInt16LE(at + 10) & IS_ENCRYPTED) throw encrypted();
    return;
  }
}
