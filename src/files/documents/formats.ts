import { Buffer } from "node:buffer";
import { extname } from "node:path";

const EXTENSIONS = {
  pdf: "pdf",
  docx: "docx docm dotx dotm",
  xlsx: "xlsx xlsm xltx xltm",
  pptx: "pptx pptm ppsx ppsm potx potm",
  odt: "odt ott",
  ods: "ods ots",
  odp: "odp otp",
  epub: "epub",
  doc: "doc dot",
  xls: "xls xlt",
  msg: "msg",
  rtf: "rtf",
  eml: "eml",
  ipynb: "ipynb",
} as const;

export type DocumentFormat = keyof typeof EXTENSIONS;

const BY_EXTENSION = new Map(
  Object.entries(EXTENSIONS).flatMap(([format, names]) =>
    names.split(" ").map((name) => [`.${name}`, format as DocumentFormat])
  ),
);

/** The format that a file's name promises. */
export function documentFormat(name: string): DocumentFormat | undefined {
  return BY_EXTENSION.get(extname(name).toLowerCase());
}

/** Whether the name is that of a document whose text is packed, so that its bytes say nothing of its words. */
export function isNamedAsBinaryDocument(name: string): boolean {
  const format = documentFormat(name);
  return format !== undefined && !isTextFormat(format);
}

/** Whether files of this format are text files, which have a readable form as well. */
export function isTextFormat(format: DocumentFormat): boolean {
  return format === "rtf" || format === "eml" || format === "ipynb";
}

/** How much of a file `containerOf` looks at. */
export const HEAD_BYTES = 1024;

const PERCENT = 0x25;

function startOf(head: Uint8Array): string {
  return Buffer.from(head.subarray(0, HEAD_BYTES)).toString("latin1");
}

export type Container = "pdf" | "zip" | "ole" | "rtf";

/** What a file's first bytes say that it is. */
export function containerOf(head: Uint8Array): Container | undefined {
  const start = startOf(head);
  if (start.startsWith("PK\x03\x04")) return "zip";
  if (start.startsWith("\xd0\xcf\x11\xe0")) return "ole";
  if (start.startsWith("{\\rtf")) return "rtf";
  // A PDF may have some bytes before its header.
  return /^%PDF-|%PDF-\d\.\d\s[^]*\d \d+ obj/.test(start) ? "pdf" : undefined;
}

/** The format to read a file as. Office opens a file that has the wrong one of its names, so people keep such files. */
export function actualFormat(name: string, container: Container | undefined): DocumentFormat | undefined {
  const named = documentFormat(name);
  if (named === "docx" || named === "doc" || named === "rtf") {
    return container === "zip" ? "docx" : container === "ole" ? "doc" : container === "rtf" ? "rtf" : named;
  }
  if (named === "xlsx" || named === "xls") return container === "zip" ? "xlsx" : container === "ole" ? "xls" : named;
  return named ?? (container === "pdf" ? "pdf" : undefined);
}

/** Whether a file is a binary document, such as a PDF or a DOCX. A text file that is merely named like one is not. */
export function isBinaryDocument(name: string, head: Uint8Array): boolean {
  const format = documentFormat(name);
  // Text may begin like a PDF, so under another name it must go on like one.
  if (!format) return head[0] === PERCENT && /^%PDF-\d\.\d\s[^]*\d \d+ obj/.test(startOf(head));
  const container = containerOf(head);
  return container === "pdf" ? format === "pdf" : container === "zip" || container === "ole";
}

/** Office wraps an encrypted package in an OLE container, under this name. */
export function isEncryptedPackage(bytes: Uint8Array): boolean {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  return containerOf(bytes) === "ole" && buffer.includes("EncryptedPackage", 0, "utf16le");
}
