import { Buffer } from "node:buffer";
import { LIMITS } from "../../base/limits.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { jsonSize } from "../../text/clip.ts";
import type { ContentBlock } from "../../threads/core_messages.ts";
import { type Failure, failureOf, remainingPaths } from "../../toolkit/several_paths.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import type { ReadResult } from "./mod.ts";
import { type FileResult, metadataBytes, readOne } from "./read_one.ts";
import type { ReadRequest } from "./request.ts";
import { fileSection } from "./status_line.ts";

/** Files wait for the next call rather than get less of their content than this. */
const USEFUL_BYTES = 1000;
/** What the metadata of a file that is shown whole takes. */
const USUAL_METADATA_BYTES = 200;

interface Slot {
  /** Absent once it has failed. */
  path?: AllowedPath;
  size: number;
  result?: FileResult | Failure;
  media?: ContentBlock[];
}

/** Several files in one result. The smallest are read first, and what they leave unused is shared by the others. */
export async function readMany(inputs: string[], request: ReadRequest, context: ToolContext): Promise<ReadResult> {
  const { slots, budget } = await chooseFiles(inputs, context);
  let left = budget;
  let mediaLeft = LIMITS.media.value;
  // Each file also takes its heading and a blank line, and the result a last notice.
  let linesLeft = request.isDefaultPage ? LIMITS.readPageLines.value - 2 * slots.length - 1 : Infinity;
  const bySize = slots.toSorted((a, b) => a.size - b.size);
  let reserved = slots.reduce((sum, slot) => sum + leastBytes(slot), 0);
  for (const [index, slot] of bySize.entries()) {
    await context.job.yieldIfDue();
    reserved -= leastBytes(slot);
    if (slot.path) {
      const own = metadataBytes(slot.path.shown) + Math.min(2 * slot.size, USEFUL_BYTES);
      const bytes = Math.min(Math.max(own, Math.floor(left / (slots.length - index))), left - reserved);
      try {
        const count = Math.min(request.count, Math.max(1, Math.floor(linesLeft / (slots.length - index))));
        const { result, media } = await readOne(slot.path, { ...request, count }, { bytes, media: mediaLeft }, context);
        linesLeft -= (result.content?.split("\n").length ?? 1) - 1;
        slot.result = result;
        slot.media = media;
        for (const block of media ?? []) mediaLeft -= "data" in block ? Buffer.byteLength(block.data, "base64") : 0;
      } catch (error) {
        slot.result = failureOf(slot.path.shown, error);
      }
    }
    left -= usedBytes(slot, context);
  }
  // The files were chosen by estimates, which numbered or escaped lines can exceed.
  let used = budget - left;
  while (slots.length > 1 && used > remainingPaths(inputs, slots.length, context.settings).budget) {
    used -= usedBytes(slots.pop()!, context);
  }
  const files = slots.map((slot) => slot.result!);
  return {
    status: files.some((file) => "error" in file) ? "partial" : "ok",
    files,
    truncated: files.some((file) => "truncated" in file && file.truncated),
    ...remainingPaths(inputs, slots.length, context.settings).fields,
    textOnly: { compact: context.settings.compact, media: slots.flatMap((slot) => slot.media ?? []) },
  };
}

/** The first paths, as many as can each get a useful share, and the budget that they have. */
async function chooseFiles(inputs: string[], context: ToolContext): Promise<{ slots: Slot[]; budget: number }> {
  const { policy, settings, job } = context;
  const slots: Slot[] = [];
  const budgetFor = (count: number): number => remainingPaths(inputs, count, settings).budget;
  // Later files borrow what earlier ones did not use for metadata, so one spare share is enough.
  let needed = metadataBytes("");
  for (const input of inputs) {
    await job.yieldIfDue();
    let slot: Slot;
    try {
      const path = await policy.resolve(input, "read");
      slot = { path, size: policy.existingFile(path).size };
    } catch (error) {
      slot = { size: -1, result: failureOf(input, error) };
    }
    needed += leastBytes(slot);
    if (slots.length > 0 && needed > budgetFor(slots.length + 1)) break;
    slots.push(slot);
  }
  return { slots, budget: budgetFor(slots.length) };
}

function leastBytes({ path, size, result }: Slot): number {
  if (!path) return jsonSize(result) + 1;
  const whole = USUAL_METADATA_BYTES + jsonSize(path.shown) + 2 * size;
  return Math.min(whole, metadataBytes(path.shown) + USEFUL_BYTES);
}

function usedBytes({ result }: Slot, context: ToolContext): number {
  return Math.max(jsonSize(result), Buffer.byteLength(fileSection(result!, context.settings.compact))) + 1;
}
