import type { AllowedPath } from "../../disk/allowed_path.ts";
import { toToolError } from "../../disk/failure.ts";
import { readLink, stat } from "../../disk/reading.ts";
import { BLOCK_BYTES } from "../../search/line_reader.ts";
import type { ToolContext } from "../tool.ts";
import { OpenFile, type Text } from "./open_file.ts";
import { factsOf, walk } from "./walk.ts";
import { timestamp } from "./wording.ts";

/** Text up to this size is counted and hashed without being asked. */
const SURVEYED_TEXT_BYTES = 1024 ** 3;

export type Info = { path: string } & Record<string, string | number | boolean | undefined>;

export interface InfoOptions {
  full: boolean;
  /** In the terms of `performance.now`. */
  deadline: number;
}

/** The facts of a path. A link is described by its target, with `link_target` added. */
export async function infoOf(input: string, options: InfoOptions, context: ToolContext): Promise<Info> {
  const { policy } = context;
  const target = await policy.resolve(input, "list");
  const itself = await policy.resolve(input, "list", { follow: false });
  const link = itself.real !== target.real && stat(itself)?.kind === "link" ? itself : undefined;
  const dangling = link !== undefined && stat(target) === undefined;
  const { kind, size, mode, modified, accessed, created } = policy.existing(dangling ? link : target);
  return {
    path: (link ?? target).shown,
    type: kind,
    size: kind === "file" ? size : undefined,
    mode: mode.toString(8).padStart(3, "0"),
    modified: timestamp(modified),
    accessed: timestamp(accessed),
    created: timestamp(created),
    real_path: target.real,
    link_target: link && readLink(link),
    ...dangling && { note: "The link's target does not exist." },
    ...(kind === "file" || kind === "dir") && await inside(target, kind, options, context),
  };
}

async function inside(
  path: AllowedPath,
  kind: "file" | "dir",
  options: InfoOptions,
  context: ToolContext,
): Promise<Partial<Info>> {
  if (!context.policy.permits(path, "read")) return { note: "It is protected, so what it holds is not described." };
  try {
    return await (kind === "dir" ? folderFacts : fileFacts)(path, options, context);
  } catch (error) {
    const { code, message } = toToolError(error);
    if (code === "TIMEOUT") throw error;
    return { note: `It could not be read: ${message}` };
  }
}

async function folderFacts(path: AllowedPath, options: InfoOptions, context: ToolContext): Promise<Partial<Info>> {
  const top = await walk(path, { maxDepth: options.full ? Infinity : 1, deadline: options.deadline }, context);
  if (!options.full) return { entries: top.length };
  let [total_size, total_files, skipped] = [0, 0, 0];
  for (const pending = [...top]; pending.length > 0;) {
    const node = pending.pop()!;
    if (context.job.overdue) await context.job.breathe();
    for (const child of node.children ?? []) pending.push(child);
    if (node.unlisted) skipped++;
    if (node.kind !== "file") continue;
    total_size += factsOf(node)?.size ?? 0;
    total_files++;
  }
  const note = skipped > 0 ? `Folders not counted (protected, unreadable or out of time): ${skipped}.` : undefined;
  return { entries: top.length, total_size, total_files, note };
}

async function fileFacts(path: AllowedPath, { full }: InfoOptions, context: ToolContext): Promise<Partial<Info>> {
  using file = OpenFile.open(path, context);
  const content = await file.content();
  if (!("lines" in content)) {
    const content_hash = file.small || full ? await file.revealHash() : undefined;
    const note = content_hash ? undefined : 'detail="full" adds the hash.';
    return { binary: true, mime_type: content.mimeType, content_hash, note };
  }
  const { label, bomLength, guessed } = content.encoding;
  const encoding = { encoding: label, bom: bomLength > 0 || undefined };
  if (file.size > SURVEYED_TEXT_BYTES && !full) return { ...encoding, note: 'detail="full" adds lines and the hash.' };
  return {
    lines: (await content.lines.forward(content.lines.start, Infinity)).lines,
    ...encoding,
    line_endings: await lineEndings(content),
    content_hash: await file.revealHash(),
    note: guessed ? "The encoding is a guess." : undefined,
  };
}

async function lineEndings({ lines, codec, terminator }: Text): Promise<"lf" | "crlf" | "cr" | "mixed" | "none"> {
  if (terminator === "\r") return "cr";
  let [lf, crlf, last] = [false, false, ""];
  for (let start = lines.start; start < lines.size && !(lf && crlf); start += BLOCK_BYTES) {
    // A character cut at a block's edge decodes wrongly, but never into a line end.
    const block = codec.decode(await lines.bytes(start, start + BLOCK_BYTES));
    lf ||= /[^\r]\n/.test((last || " ") + block);
    crlf ||= (last + block).includes("\r\n");
    last = block.slice(-1);
  }
  return lf ? (crlf ? "mixed" : "lf") : crlf ? "crlf" : "none";
}
