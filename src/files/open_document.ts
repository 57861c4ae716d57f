import { ToolError } from "../base/errors.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import type { Plan } from "../journal/plan/plan.ts";
import { TextDocument } from "../text/edit/document.ts";
import { detectEncoding } from "../text/encoding/encodings.ts";
import type { FileContext } from "./context.ts";
import { encodingHints } from "./conventions.ts";

/** A text file as the plan has it so far. A binary file is ENCODING, unless the caller names an encoding. */
export async function openDocument(
  context: FileContext,
  plan: Plan,
  file: AllowedPath,
  requestedEncoding?: string,
): Promise<TextDocument> {
  const bytes = plan.read(file);
  const encoding = await detectEncoding(bytes, encodingHints(context, file, requestedEncoding));
  if (encoding) return await TextDocument.from(bytes, encoding);
  throw new ToolError(
    "ENCODING",
    `${file.shown} is binary, so it cannot be edited as text.`,
    "If it is text, pass its encoding. Otherwise replace it with write_file and content_base64.",
  );
}
