import { stopsTheCall } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { timestamp } from "../base/wording.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import { toToolError } from "../disk/failure.ts";
import { readLink, stat } from "../disk/reading.ts";
import { BLOCK_BYTES } from "../files/line_reader.ts";
import { OpenFile, type Text } from "../files/open_file.ts";
import { factsOf, nodesOf } from "../search/walk/tree.ts";
import { Walker } from "../search/walk/walker.ts";
import type { OperationContext } from "./context.ts";

type TextField =
  | "type"
  | "mode"
  | "modified"
  | "accessed"
  | "created"
  | "real_path"
  | "link_target"
  | "encoding"
  | "line_endings"
  | "content_hash"
  | "mime_type"
  | "note";
type CountField = "size" | "lines" | "entries" | "total_size" | "total_files";
export type Info =
  & { path: string }
  & Partial<Record<TextField, string> & Record<CountField, number> & Record<"bom" | "binary", boolean>>;

export interface InfoOptions {
  full: boolean;
  /** In the terms of `performance.now`. */
  deadline: number;
}

/** The facts of a path. A link is described by its target, with `link_target` added. */
export async function infoOf(input: string, options: InfoOptions, context: OperationContext): Promise<Info> {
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
  context: OperationContext,
): Promise<Partial<Info>> {
  if (!context.policy.permits(path, "read")) return { note: "It is protected, so what it holds is not described." };
  try {
    return await (kind === "dir" ? folderFacts : fileFacts)(path, options, context);
  } catch (error) {
    const failure = toToolError(error);
    if (stopsTheCall(failure)) throw failure;
    return { note: `It could not be read: ${failure.message}` };
  }
}

async function folderFacts(path: AllowedPath, options: InfoOptions, context: OperationContext): Promise<Partial<Info>> {
  const { policy, job } = context;
  const walker = new Walker(policy, job, { ignoring: "show everything", deadline: options.deadline });
  const entries = (await nodesOf(path, 1, walker, job)).length;
  let [total_size, total_files] = [0, 0];
  for await (const batch of options.full ? walker.batches(path) : []) {
    for (const entry of batch) {
      if (job.overdue) await job.yieldIfDue();
      const file = entry.kind === "file" && walker.admit(entry);
      if (!file) continue;
      total_size += factsOf(file)?.size ?? 0;
      total_files++;
    }
  }
  const { unreadable, protected: closed, "out of time": late } = walker.skipped.folders;
  const skipped = unreadable.length + closed.length;
  const notes = [
    ...skipped > 0 ? [`Folders not counted (protected or unreadable): ${skipped}.`] : [],
    ...late.length > 0 ? ["Time ran out, so the counts are too low."] : [],
  ];
  return { entries, ...options.full && { total_size, total_files }, note: notes.join(" ") || undefined };
}

async function fileFacts(path: AllowedPath, { full }: InfoOptions, context: OperationContext): Promise<Partial<Info>> {
  using file = OpenFile.open(path, context);
  const content = await file.content();
  if (!("lines" in content)) {
    const content_hash = file.small || full ? await file.revealHash() : undefined;
    const note = content_hash ? undefined : 'detail="full" adds the hash.';
    return { binary: true, mime_type: content.mimeType, content_hash, note };
  }
  const { label, bomLength, guessed } = content.encoding;
  const encoding = { encoding: label, bom: bomLength > 0 || undefined };
  if (file.size > LIMITS.surveyedText.value && !full) {
    return { ...encoding, note: 'detail="full" adds lines and the hash.' };
  }
  return {
    lines: await content.lines.total(),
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
