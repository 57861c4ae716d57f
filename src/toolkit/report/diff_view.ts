// A diff from the history, made ready for a person to look at: hunks of text, and pictures as they were and are.
import { FileDecoder } from "../../files/decoder.ts";
import type { FileContext } from "../../files/context.ts";
import type { DocumentContext } from "../../files/documents/read_document.ts";
import { binaryType } from "../../files/file_type.ts";
import type { Diff, FileDiff, Version } from "../../history/mod.ts";
import { clipChars } from "../../text/clip.ts";
import { comparable, compareVersions } from "./compare.ts";

const CONTEXT_LINES = 3;
const LONGEST_LINE = 4000;
/** For one diff, over all of its files. */
const MOST_CHARS = 16_000_000;
const MOST_IMAGE_BYTES = 32 * 1024 ** 2;
const NO_BYTES = new Uint8Array();

export interface FileView extends Pick<FileDiff, "by" | "missing"> {
  path: string;
  /** Its old path, if it was moved. */
  from?: string;
  action: "created" | "deleted" | "moved" | "edited";
  kind: Version["kind"];
  /** Set if the permission bits changed. */
  modes?: [before: number, after: number];
  added?: number;
  removed?: number;
  /** Unified hunks. Absent for what is not text. */
  lines?: string[];
  /** `lines` stop before the end, or are those of the file's end alone. */
  isPartial?: boolean;
  /** For what is not text. An `image` is a data URL. */
  binary?: Record<"before" | "after", { size: number; image?: string } | undefined>;
}

export interface DiffView extends Omit<Diff, "files"> {
  files: FileView[];
}

export async function viewDiff(diff: Diff, context: FileContext & DocumentContext): Promise<DiffView> {
  const room = { chars: MOST_CHARS, imageBytes: MOST_IMAGE_BYTES };
  const files: FileView[] = [];
  for (const file of diff.files) {
    await context.job.yieldIfDue();
    files.push({ ...headingOf(file), ...await contentOf(file, room, context) });
  }
  return { ...diff, files };
}

function headingOf({ before, after, by, missing }: FileDiff): FileView {
  const { path, kind } = (after ?? before)!;
  const from = before && before.path !== path ? before.path : undefined;
  const action = !before ? "created" : !after ? "deleted" : from ? "moved" : "edited";
  const [oldMode, newMode] = [before?.mode, after?.mode];
  const hasNewMode = oldMode !== undefined && newMode !== undefined && oldMode !== newMode;
  return { path, from, action, kind, by, missing, modes: hasNewMode ? [oldMode, newMode] : undefined };
}

/** It takes what it uses from `room`. */
async function contentOf(
  { before, after, offset }: FileDiff,
  room: { chars: number; imageBytes: number },
  context: FileContext & DocumentContext,
): Promise<Partial<FileView>> {
  if (!before?.bytes && !after?.bytes) return {};
  const path = context.policy.at((after ?? before)!.real)!;
  const { versions, encoding } = await comparable(
    path.shown,
    [before?.bytes ?? NO_BYTES, after?.bytes ?? NO_BYTES],
    context,
  );
  const decoder = new FileDecoder(path, context, encoding);
  const options = { job: context.job, context: CONTEXT_LINES, shown: { room: room.chars, width: LONGEST_LINE } };
  const compared = await compareVersions(...versions, decoder, options);
  if (!compared) return { binary: { before: describeBinary(before, room), after: describeBinary(after, room) } };
  const { added, removed } = compared;
  const lines = compared.lines.map((line) => clipChars(line, LONGEST_LINE));
  room.chars = Math.max(0, room.chars - compared.lines.reduce((sum, line) => sum + line.length + 1, 0));
  return { added, removed, lines, isPartial: room.chars === 0 || offset !== undefined };
}

function describeBinary(
  version: Version | undefined,
  room: { imageBytes: number },
): { size: number; image?: string } | undefined {
  if (!version?.bytes) return undefined;
  const size = version.bytes.length;
  const { media, mimeType } = binaryType(version.bytes);
  if (media !== "image" || size > room.imageBytes) return { size };
  room.imageBytes -= size;
  return { size, image: `data:${mimeType};base64,${version.bytes.toBase64()}` };
}
