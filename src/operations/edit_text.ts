// The one way that a tool changes part of a text file. Every byte outside the edits is kept.
import type { AllowedPath } from "../disk/allowed_path.ts";
import type { ConventionsContext } from "../files/conventions.ts";
import { openDocument } from "../files/open_document.ts";
import type { Plan } from "../journal/plan/plan.ts";
import type { Edit, TextDocument } from "../text/edit/document.ts";
import { type EditRequest, findEdits, type FoundEdits } from "../text/edit/edit_request.ts";
import { guardEdits } from "./guards/new_text.ts";

/** Opens a file, finds the edits that `request` asks for, and plans them. `document` is the file before them. */
export async function editText(
  context: ConventionsContext,
  plan: Plan,
  file: AllowedPath,
  request: EditRequest,
  encoding?: string,
): Promise<FoundEdits & { document: TextDocument }> {
  const document = await openDocument(context, plan, file, encoding);
  const found = await findEdits(document, request, plan.job);
  spliceText(plan, file, document, found.edits, encoding);
  return { ...found, document };
}

/** The last step of `editText`, for a caller that has opened the file and found the edits itself. */
export function spliceText(
  plan: Plan,
  file: AllowedPath,
  document: TextDocument,
  edits: Iterable<Edit>,
  encoding?: string,
): void {
  guardEdits(plan, file, document.text, edits);
  plan.write(file, document.splice(edits), { encoding });
}
