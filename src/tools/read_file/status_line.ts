import { asArguments, printable } from "../../base/wording.ts";
import { type Failure, failureLine } from "../../toolkit/several_paths.ts";
import type { FileResult } from "./read_one.ts";

/** One line with all that is known of a file but its content: the range, the hash and how to go on. */
export function statusLine(result: FileResult, compact: boolean): string {
  const { start_line, end_line, total_lines, size, content_hash, hidden_count, continuation, encoding } = result;
  const total = total_lines === undefined ? "" : compact ? `/${total_lines}` : ` of ${total_lines}`;
  const fields = [
    start_line ? `${compact ? "L" : "lines "}${start_line}-${end_line}${total}` : total && `${total_lines} lines`,
    result.mime_type,
    result.format,
    size !== undefined && `${size} bytes`,
    encoding,
    content_hash && `${compact ? "hash" : "content_hash"} ${content_hash}`,
  ];
  const left = hidden_count ? `${hidden_count} ${encoding === "base64" ? "bytes" : "lines"} left out; ` : "";
  const sentences = [
    `${printable(result.path)}: ${fields.filter(Boolean).join(", ")}.`,
    continuation && `Truncated: ${left}${compact ? "next" : "continue with"} ${asArguments(continuation)}.`,
    result.note,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** One file's text in a result that holds several. */
export function fileSection(file: FileResult | Failure, compact: boolean): string {
  return "error" in file ? `==> ${failureLine(file)}` : `==> ${statusLine(file, compact)}\n${file.content ?? ""}`;
}
