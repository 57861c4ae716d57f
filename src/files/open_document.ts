import { ToolError } from "../base/errors.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import type { PlanView } from "../journal/plan/plan_view.ts";
import { TextDocument } from "../text/edit/document.ts";
import type { ConventionsContext } from "./conventions.ts";
import { FileDecoder } from "./decoder.ts";

/** Opens a file for editing, as the plan has it so far. Undefined for a binary file, unless `encoding` is given. */
export async function openIfText(
  context: ConventionsContext,
  plan: PlanView,
  file: AllowedPath,
  encoding?: string,
): Promise<TextDocument | undefined> {
  const bytes = plan.read(file);
  const format = await new FileDecoder(file, context, encoding).format(bytes);
  return format && await TextDocument.from(bytes, format.encoding);
}

/** As `openIfText`, but a binary file is ENCODING. */
export async function openDocument(
  context: ConventionsContext,
  plan: PlanView,
  file: AllowedPath,
  encoding?: string,
): Promise<TextDocument> {
  const document = await openIfText(context, plan, file, encoding);
  if (document) return document;
  throw new ToolError(
    "ENCODING",
    `${file.shown} is binary, so it cannot be edited as text.`,
    "Replace it with write_file and content_base64. If it is text, edit_file takes its encoding.",
  );
}
