import { Buffer } from "node:buffer";
import { pathToFileURL } from "node:url";
import { ToolError } from "../../base/errors.ts";
import { toToolError } from "../../disk/failure.ts";
import { binaryType } from "../../files/file_type.ts";
import { OpenFile } from "../../files/open_file.ts";
import type { ContentBlock } from "../../threads/core_messages.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import { answer, fits } from "./answer.ts";
import type { Answer } from "./mod.ts";

interface Excerpt {
  path: string;
  head?: number;
  tail?: number;
}

/** A file is never cut short: a caller would take the part for the whole, and write it back. */
function tooLarge(shown: string, hint: string): ToolError {
  return new ToolError("TOO_LARGE", `${shown} does not fit in a result (--max-response-size).`, hint);
}

async function textOf({ path, head, tail }: Excerpt, context: ToolContext): Promise<string> {
  if (head && tail) throw new ToolError("VALIDATION", "head and tail cannot go together.", "Send one of them.");
  using file = OpenFile.open(await context.policy.resolve(path, "read"), context);
  const { shown } = file.path;
  const content = await file.content();
  if (!("lines" in content)) throw new ToolError("ENCODING", `${shown} is not text.`, "Use read_media_file.");

  const { lines, codec, encoding } = content;
  let [start, end] = [lines.start, lines.size];
  if (head) end = (await lines.forward(start, Math.ceil(head))).position;
  if (tail) start = (await lines.backward(end, Math.ceil(tail))).position;
  const refusal = (): ToolError => tooLarge(shown, "Read fewer lines, with head or tail.");
  if (end - start > context.settings.maxResponseSize * lines.width) throw refusal();

  const bom = encoding.label === "utf-8" && encoding.bomLength > 0 && start === lines.start ? "\ufeff" : "";
  let text = bom + ((await file.reconsider(content, start, end))?.codec ?? codec).decode(await lines.bytes(start, end));
  if (head) text = text.replace(/\n$/, "");
  // The reference server counts the nothing after a final line end as a line.
  if (tail) text = text.split(/\r?\n/).slice(-Math.ceil(tail)).join("\n");
  if (!fits(text, context.settings)) throw refusal();
  // Then --auto-occ knows the state in which the file was read.
  if (file.small) await file.revealHash();
  return text;
}

export async function readText(excerpt: Excerpt, context: ToolContext): Promise<Answer> {
  return answer(await textOf(excerpt, context), context.settings);
}

export async function readSeveral({ paths }: { paths: string[] }, context: ToolContext): Promise<Answer> {
  const parts: string[] = [];
  let room = context.settings.maxResponseSize;
  for (const path of paths) {
    await context.job.yieldIfDue();
    try {
      const part = `${path}:\n${await textOf({ path }, context)}\n`;
      if (Buffer.byteLength(part) > room) throw tooLarge(path, "Read it by itself.");
      room -= Buffer.byteLength(part);
      parts.push(part);
    } catch (failure) {
      const { code, message, hint } = toToolError(failure);
      parts.push(`${path}: Error - ${code}: ${message} ${hint}`);
    }
  }
  return answer(parts.join("\n---\n"), context.settings);
}

export async function readMedia({ path }: { path: string }, context: ToolContext): Promise<Answer> {
  using file = OpenFile.open(await context.policy.resolve(path, "read"), context);
  const refusal = (): ToolError => tooLarge(file.path.shown, "Make a smaller copy, or have that limit raised.");
  if (file.size > context.settings.maxResponseSize) throw refusal();
  const bytes = file.read(0, file.size);
  const data = Buffer.from(bytes).toString("base64");
  const { media, mimeType } = binaryType(bytes);
  const block: ContentBlock = media
    ? { type: media, data, mimeType }
    : { type: "resource", resource: { uri: pathToFileURL(file.path.real).href, mimeType, blob: data } };
  if (!fits([block], context.settings)) throw refusal();
  return { status: "ok", content: [block] };
}
