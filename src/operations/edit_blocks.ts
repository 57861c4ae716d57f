// Edits that can be found in one block of lines at a time.
import { ToolError } from "../base/errors.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import { openDocument } from "../files/open_document.ts";
import type { Plan } from "../journal/plan/plan.ts";
import { isStreamed } from "../journal/plan/streamed.ts";
import type { BlockEdit, BlockEditor } from "./block_editor.ts";
import type { OperationContext } from "./context.ts";
import { cannotStream, findStreamedEdits, streamedRemark } from "./edit_streamed.ts";
import { spliceText } from "./edit_text.ts";

export interface Edited {
  count: number;
  remarks: string[];
}

/** Plans the edit. A file that can be held is one block. Throws NO_MATCH or AMBIGUOUS if the count is wrong. */
export async function editBlocks(
  context: OperationContext,
  plan: Plan,
  file: AllowedPath,
  edit: BlockEdit,
): Promise<Edited> {
  const editor = edit.newEditor();
  if (isStreamed({ size: plan.size(file) })) {
    const found = await findStreamedEdits(context, plan, file, edit, editor);
    if (!found) {
      throw cannotStream(file, "is not text", "Append to it, or delete it with delete_file and write it anew.");
    }
    requireCount(found.count, editor, edit);
    await found.apply();
    return { count: found.count, remarks: [...found.notes, streamedRemark(context.settings)] };
  }
  const document = await openDocument(context, plan, file, edit.encoding);
  const { edits, count } = await editor.edit({ document, firstLine: 1, isLast: true, leaveFrom: () => 0 });
  requireCount(count, editor, edit);
  spliceText(plan, file, document, edits, edit.encoding);
  return { count, remarks: editor.remarks() };
}

function requireCount(count: number, editor: BlockEditor, { expectedCount = count }: BlockEdit): void {
  if (count === 0) throw editor.noMatch();
  if (count === expectedCount) return;
  const hint = `Check them, then pass expected_replacements: ${count} or change the text to find.`;
  throw new ToolError("AMBIGUOUS", `There are ${count} matches, not ${expectedCount}.`, hint, { match_count: count });
}
