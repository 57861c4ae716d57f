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

/** Whether files of this format are text files, which have a readable form as well. */
export function isTextFormat(format: DocumentFormat): boolean {
  return format === "rtf" || format === "eml" || format === "ipynb";
}

export function isNamedAsBinaryDocument(name: string): boolean {
  const format = documentFormat(name);
  return format !== undefined && !isTextFormat(format);
}

export type Container = "pdf" | "zip" | "ole" | "rtf";

/** What a file's first kilobyte says that it is. */
export function containerOf(head: Uint8Array): Container | undefined {
  const start = String.fromCharCode(...head.subarray(0, 1024));
  if (start.startsWith("PK\x03\x04")) return "zip";
  if (start.startsWith("\xd0\xcf\x11\xe0")) return "ole";
  if (start.startsWith("{\\rtf")) return "rtf";
  return /%PDF-\d/.test(start) ? "pdf" : undefined;
}

/** Whether a file is a binary document, such as a PDF or a DOCX. A text file that is merely named like one is not. */
export function isBinaryDocument(name: string, head: Uint8Array): boolean {
  const format = documentFormat(name);
  if (!format || isTextFormat(format)) return false;
  const container = containerOf(head);
  return container === "pdf" ? format === "pdf" : container === "zip" || container === "ole";
}
