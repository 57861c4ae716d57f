// Decides whether a file is read as a document, and refuses a document's arguments for any other file.
import { ToolError } from "../../base/errors.ts";
import { actualFormat, containerOf, HEAD_BYTES, isTextFormat } from "../../files/documents/formats.ts";
import type { FileType } from "../../files/file_type.ts";
import type { OpenFile, Text } from "../../files/open_file.ts";
import type { ReadRequest } from "./request.ts";

/** "text document" is RTF, mail or a notebook that is read as the text file that it is. */
export type ReadingKind = "document" | "pdf pages" | "text document" | "plain";

export function readingKind(file: OpenFile, content: Text | FileType, request: ReadRequest): ReadingKind {
  const name = request.member || file.path.shown;
  const format = request.encoding ? undefined : actualFormat(name, containerOf(file.read(0, HEAD_BYTES)));
  const isText = "lines" in content;
  const isSelected = Object.keys(request.selection).length > 0;
  if (request.mode === "image" && format === "pdf") return "pdf pages";
  if (request.mode === "image" && (isText || !content.mimeType.startsWith("image/"))) {
    throw new ToolError("VALIDATION", `${name} is not a PDF or an image.`, 'Leave out mode:"image".');
  }
  const isAsked = request.mode === "document" || isSelected;
  if (format && (!isText || isAsked)) return "document";
  if (format && isTextFormat(format)) return request.outline || request.symbol ? "document" : "text document";
  if (!isSelected) return "plain";
  throw new ToolError("VALIDATION", `${name} has no pages or sheets.`, "Leave out pages, sheet and range.");
}
