// write_file's mode "document": a Word file from Markdown, or an Excel file from CSV.
import { Buffer } from "node:buffer";
import { extname } from "node:path";
import { ToolError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import { createDocument } from "../files/documents/creating/task.ts";
import { pastLimit } from "../files/documents/failures.ts";
import type { Plan } from "../journal/plan/plan.ts";
import { compute } from "../threads/compute.ts";
import type { ChangeNotes } from "./context.ts";

export async function writeDocument(
  plan: Plan,
  file: AllowedPath,
  text: string | Uint8Array,
  options: { allow_rewrite: boolean; encoding?: string; eol: string },
): Promise<ChangeNotes> {
  const format = extname(file.shown).slice(1).toLowerCase();
  if (format !== "docx" && format !== "xlsx") {
    const hint = "Name a .docx for Markdown or a .xlsx for CSV, or leave mode out for a text file.";
    throw new ToolError("VALIDATION", `Mode document cannot make ${file.shown}.`, hint);
  }
  if (typeof text !== "string" || options.eol !== "keep" || !/^(utf-?8)?$/i.test(options.encoding ?? "")) {
    throw new ToolError("VALIDATION", "Mode document takes no base64, encoding or eol.", "Send only text, as content.");
  }
  if (plan.kind(file) === "file" && plan.size(file) > 0 && !options.allow_rewrite) {
    const hint = "Change it with edit_file, or choose another name. To replace it all the same, pass allow_rewrite.";
    throw new ToolError(
      "REWRITE_BLOCKED",
      `${file.shown} exists, and all of its content and layout would be lost.`,
      hint,
    );
  }
  const limit = format === "docx" ? LIMITS.newWordFile : LIMITS.newExcelFile;
  if (Buffer.byteLength(text) > limit.value) throw pastLimit("The content", limit, "Split it over several files.");
  const bytes = await compute(plan.job, createDocument, { format, text });
  plan.write(file, bytes, { whole: true });
  return { fields: { bytes_written: bytes.length } };
}
