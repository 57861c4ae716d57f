import type { Settings } from "../../base/settings.ts";
import { asArguments, printable } from "../../base/wording.ts";
import type { Reading } from "./read_one.ts";

/** One line with every fact of a reading but its content. */
export function caption(reading: Reading, { compact }: Settings): string {
  const { start_line, end_line, total_lines, size, content_hash, hidden_count, continuation, encoding } = reading;
  const total = total_lines === undefined ? "" : compact ? `/${total_lines}` : ` of ${total_lines}`;
  const facts = [
    start_line ? `${compact ? "L" : "lines "}${start_line}-${end_line}${total}` : total && `${total_lines} lines`,
    reading.mime_type,
    size !== undefined && `${size} bytes`,
    encoding,
    content_hash && `${compact ? "hash" : "content_hash"} ${content_hash}`,
  ];
  const left = hidden_count ? `${hidden_count} ${encoding === "base64" ? "bytes" : "lines"} left out; ` : "";
  const sentences = [
    `${printable(reading.path)}: ${facts.filter(Boolean).join(", ")}.`,
    continuation && `Truncated: ${left}${compact ? "next" : "continue with"} ${asArguments(continuation)}.`,
    reading.note,
  ];
  return sentences.filter(Boolean).join(" ");
}
