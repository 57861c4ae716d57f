// Turns a result or a failure into what goes on the wire. Tools page their own output, so the cuts that are made
// here are a last resort.
import { Buffer } from "node:buffer";
import type { Settings } from "../base/settings.ts";
import { toToolError } from "../disk/failure.ts";
import { clipBytes, fitsAsJson, jsonSize } from "../text/clip.ts";
import type { CallReply, ContentBlock } from "../threads/core_messages.ts";
import { CUT_NOTICE } from "../toolkit/page.ts";
import { answersWithContentOnly } from "../toolkit/schema.ts";
import type { ToolResult } from "../toolkit/tool.ts";

const SHORTEST_CUT = 80;

type Fields = Record<string, unknown>;

export function successReply({ text, data }: ToolResult, settings: Settings): CallReply {
  const { output, maxResponseSize } = settings;
  const fields = answersWithContentOnly(settings, data) ? { content: data.content } : data;
  const content = boundedText(typeof text === "string" ? [{ type: "text", text }] : text, maxResponseSize);
  return output === "text" ? { content } : { content, structuredContent: boundedFields(fields, maxResponseSize) };
}

export function errorReply(failure: unknown, { maxResponseSize }: Settings): CallReply {
  const error = boundedFields(toToolError(failure).toJSON(), maxResponseSize - '{"status":"error","error":}'.length);
  const text = JSON.stringify(
    { status: "error", error },
    (_, value) => typeof value === "string" ? value.toWellFormed() : value,
  );
  return { content: [{ type: "text", text }], isError: true };
}

function boundedText(blocks: ContentBlock[], max: number): ContentBlock[] {
  const size = (block: ContentBlock): number => block.type === "text" ? Buffer.byteLength(block.text) : 0;
  if (blocks.reduce((sum, block) => sum + size(block), 0) <= max) return blocks;
  let room = max - CUT_NOTICE.length - blocks.length;
  return blocks.flatMap((block): ContentBlock[] => {
    if (block.type !== "text") return [block];
    if (room < 0) return [];
    const text = size(block) <= room ? block.text : clipBytes(block.text, room) + CUT_NOTICE;
    room -= size(block);
    return [{ type: "text", text }];
  });
}

/** Shortens the largest list or text until the whole fits. */
function boundedFields(fields: Fields, max: number): Fields {
  if (fitsAsJson(fields, max)) return fields;
  const bounded = { ...fields };
  for (let excess; (excess = jsonSize(bounded) - max) > 0;) {
    const [name, value] = Object.entries(bounded).reduce((a, b) => jsonSize(b[1]) > jsonSize(a[1]) ? b : a);
    const size = jsonSize(value);
    if (size <= SHORTEST_CUT) break;
    const share = Math.max(0, 1 - excess / size) * 0.95;
    bounded.truncated = true;
    if (typeof value === "string") bounded[name] = clipBytes(value, Math.floor(Buffer.byteLength(value) * share));
    else if (Array.isArray(value)) {
      const kept = value.slice(0, Math.floor(value.length * share));
      bounded[name] = kept;
      bounded.hidden_count = Number(bounded.hidden_count ?? 0) + value.length - kept.length;
    } else delete bounded[name];
  }
  return bounded;
}
