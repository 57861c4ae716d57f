// Edits a file that is too large to hold, one block of lines at a time.
import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { ToolError } from "../base/errors.ts";
import { collectGarbageOver } from "../base/garbage.ts";
import { LIMITS } from "../base/limits.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import { FileDecoder, type TextFormat } from "../files/decoder.ts";
import { TEXT_BLOCK_BYTES, textBlocks } from "../files/text_blocks.ts";
import type { Plan } from "../journal/plan/plan.ts";
import { streamedFrom } from "../journal/plan/streamed.ts";
import { historyAllowance } from "../journal/store/size_limit.ts";
import type { TextDocument } from "../text/edit/document.ts";
import type { OperationContext } from "./context.ts";
import type { BlockEdit, BlockEditor, BlockEdits } from "./block_editor.ts";

/** Each block leaves a few copies of itself behind. */
const GARBAGE_MB = 64;

export interface StreamedEdits {
  count: number;
  notes: string[];
  /** Adds the edit to the plan. */
  apply(): Promise<void>;
}

interface EditedBlock {
  before: Uint8Array;
  after: Uint8Array;
  count: number;
}

/** Reads the file once, to count the matches and hash both versions. Undefined for a binary file. */
export async function findStreamedEdits(
  context: OperationContext,
  plan: Plan,
  file: AllowedPath,
  edit: BlockEdit,
  editor: BlockEditor,
): Promise<StreamedEdits | undefined> {
  const { encoding } = edit;
  const size = plan.size(file);
  const head = plan.readPart(file, 0, TEXT_BLOCK_BYTES);
  const format = await new FileDecoder(file, context, encoding).format(head, { partial: true });
  if (!format) return undefined;
  const room = historyAllowance(context.settings.backupMaxSize) - size;
  const [before, after] = [createHash("sha256"), createHash("sha256")];
  let [count, newSize] = [0, 0];
  for await (const block of editedBlocks(plan, file, format, editor, encoding)) {
    before.update(block.before);
    after.update(block.after);
    count += block.count;
    newSize += block.after.length;
    if (count > 0 && newSize > room) throw noRoom(file);
  }
  // The plan's view of the file changes once the edit is in it, so the second pass reads the disk.
  const disk = context.journal.view(plan.job);
  const next = streamedFrom(file, { hash: after.digest("hex"), size: newSize }, async function* () {
    for await (const block of editedBlocks(disk, file, format, edit.newEditor(), encoding)) yield block.after;
  });
  const old = { hash: before.digest("hex"), size };
  return { count, notes: editor.remarks(), apply: () => plan.writeStreamed(file, old, next, { encoding }) };
}

async function* editedBlocks(
  view: Pick<Plan, "size" | "readPart" | "job">,
  file: AllowedPath,
  format: TextFormat,
  editor: BlockEditor,
  encoding?: string,
): AsyncGenerator<EditedBlock> {
  const source = { size: view.size(file), read: (start: number, length: number) => view.readPart(file, start, length) };
  const isAssumedUtf8 = !encoding && format.encoding.label === "utf-8" && format.encoding.bomLength === 0;
  const found = { otherEncoding: false, newNonAscii: false };
  for await (const block of textBlocks(source, format)) {
    await view.job.yieldIfDue();
    await collectGarbageOver(GARBAGE_MB);
    const { document } = block;
    const edits = await editor.edit(block);
    const left = edits.unfinishedAt === undefined ? 0 : block.leaveFrom(edits.unfinishedAt);
    const spliced = edits.count > 0 ? document.splice(edits.edits) : document.bytes;
    if (isAssumedUtf8) requireOneEncoding(file, document, edits, found);
    const [before, after] = [document.bytes, spliced].map((bytes) => bytes.subarray(0, bytes.length - left));
    yield { before, after, count: edits.count };
  }
}

/** The encoding was judged by the file's head, which may be plain ASCII in any encoding. */
function requireOneEncoding(
  file: AllowedPath,
  { bytes }: TextDocument,
  { edits }: BlockEdits,
  found: { otherEncoding: boolean; newNonAscii: boolean },
): void {
  found.otherEncoding ||= !isUtf8(bytes);
  found.newNonAscii ||= Iterator.from(edits).some(({ text }) => /[\u0080-\uffff]/.test(text));
  if (!found.otherEncoding || !found.newNonAscii) return;
  const message = `Part of ${file.shown} is not UTF-8, so new non-ASCII text may be written wrongly.`;
  throw new ToolError("ENCODING", message, "Use edit_file, and pass the file's encoding.");
}

function noRoom(file: AllowedPath): ToolError {
  return new ToolError(
    "TOO_LARGE",
    `The old and new contents of ${file.shown} do not fit in the history, so the change could not be undone.`,
    "Ask the user to raise --backup-max-size.",
  );
}

/** What a result says in place of a diff. */
export function streamedRemark({ bak }: OperationContext["settings"]): string {
  return `A file over ${LIMITS.editedFile.text} gets no diff${bak ? ", line counts or .bak" : " or line counts"}.`;
}

export function cannotStream(file: AllowedPath, reason: string, hint: string): ToolError {
  return new ToolError("TOO_LARGE", `${file.shown} is over ${LIMITS.editedFile.text}, and ${reason}.`, hint);
}
