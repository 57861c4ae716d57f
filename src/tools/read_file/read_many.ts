import { Buffer } from "node:buffer";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { jsonSize } from "../../text/clip.ts";
import type { ContentBlock } from "../../threads/core_messages.ts";
import { type Failure, failureLine, failureOf, leftOver } from "../../toolkit/several_paths.ts";
import type { ToolContext, ToolResult } from "../../toolkit/tool.ts";
import { caption } from "./caption.ts";
import { frameBytes, MEDIA_BYTES, type Reading, readOne } from "./read_one.ts";
import type { ReadRequest } from "./request.ts";

/** Files wait for the next call rather than get less of their content than this. */
const USEFUL_BYTES = 1000;
/** What the facts about a file that is shown whole take. */
const USUAL_FACTS_BYTES = 200;

interface Slot {
  /** Absent once it has failed. */
  path?: AllowedPath;
  size: number;
  outcome?: Reading | Failure;
  media?: ContentBlock;
}

/** Several files in one result. The smallest are read first, and what they leave unused is shared by the others. */
export async function readMany(inputs: string[], request: ReadRequest, context: ToolContext): Promise<ToolResult> {
  const { slots, room } = await admit(inputs, context);
  let left = room;
  let mediaLeft = MEDIA_BYTES;
  const bySize = slots.toSorted((a, b) => a.size - b.size);
  let promised = slots.reduce((sum, slot) => sum + leastBytes(slot), 0);
  for (const [index, slot] of bySize.entries()) {
    await context.job.yieldIfDue();
    promised -= leastBytes(slot);
    if (slot.path) {
      const own = frameBytes(slot.path.shown) + Math.min(2 * slot.size, USEFUL_BYTES);
      const bytes = Math.min(Math.max(own, Math.floor(left / (slots.length - index))), left - promised);
      try {
        const { reading, media } = await readOne(slot.path, request, { bytes, media: mediaLeft }, context);
        Object.assign(slot, { outcome: reading, media });
        if (media) mediaLeft -= slot.size;
      } catch (error) {
        slot.outcome = failureOf(slot.path.shown, error);
      }
    }
    left -= usedBytes(slot, context);
  }
  // Admission went by estimates, which numbered or escaped lines can beat.
  let used = room - left;
  while (
    slots.length > 1 && used + leftOver(inputs, slots.length, context.settings).bytes > context.settings.maxResponseSize
  ) {
    used -= usedBytes(slots.pop()!, context);
  }
  const files = slots.map((slot) => slot.outcome!);
  const rest = leftOver(inputs, slots.length, context.settings);
  const text = [...files.map((file) => section(file, context)), ...rest.notice].join("\n");
  return {
    text: [{ type: "text", text }, ...slots.flatMap((slot) => slot.media ?? [])],
    data: {
      status: files.some((file) => "error" in file) ? "partial" : "ok",
      files,
      truncated: slots.length < inputs.length || files.some((file) => "truncated" in file && file.truncated),
      ...rest.fields,
    },
  };
}

/** The first paths, as many as can each get a useful share, and the room that they have. */
async function admit(inputs: string[], context: ToolContext): Promise<{ slots: Slot[]; room: number }> {
  const { policy, settings, job } = context;
  const slots: Slot[] = [];
  const roomFor = (count: number): number => settings.maxResponseSize - leftOver(inputs, count, settings).bytes;
  // Later files borrow the room for facts that earlier ones did not use, so one spare frame is enough.
  let needed = frameBytes("");
  for (const input of inputs) {
    await job.yieldIfDue();
    let slot: Slot;
    try {
      const path = await policy.resolve(input, "read");
      slot = { path, size: policy.existingFile(path).size };
    } catch (error) {
      slot = { size: -1, outcome: failureOf(input, error) };
    }
    needed += leastBytes(slot);
    if (slots.length > 0 && needed > roomFor(slots.length + 1)) break;
    slots.push(slot);
  }
  return { slots, room: roomFor(slots.length) };
}

function leastBytes({ path, size, outcome }: Slot): number {
  if (!path) return jsonSize(outcome) + 1;
  const whole = USUAL_FACTS_BYTES + jsonSize(path.shown) + 2 * size;
  return Math.min(whole, frameBytes(path.shown) + USEFUL_BYTES);
}

function usedBytes({ outcome }: Slot, context: ToolContext): number {
  return Math.max(jsonSize(outcome), Buffer.byteLength(section(outcome!, context))) + 1;
}

function section(file: Reading | Failure, { settings }: ToolContext): string {
  if ("error" in file) return `==> ${failureLine(file)}`;
  return `==> ${caption(file, settings)}\n${file.content ?? ""}`;
}
