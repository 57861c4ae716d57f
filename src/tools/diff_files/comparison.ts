// Compares two versions: by their bytes, then as text.
import { Buffer } from "node:buffer";
import { LIMITS } from "../../base/limits.ts";
import { FileDecoder } from "../../files/decoder.ts";
import type { ByteSource } from "../../files/line_reader.ts";
import type { EncodedText } from "../../text/diff/versions.ts";
import { compute } from "../../threads/compute.ts";
import type { Job } from "../../threads/job.ts";
import { documentAsText } from "../../toolkit/report/compare.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import { compareTexts, type DiffPage, type PageRequest } from "./compare_texts.ts";
import type { Side } from "./versions.ts";

const CHUNK_BYTES = 1024 * 1024;
const NOTHING: ByteSource = { size: 0, read: () => new Uint8Array() };
const NO_DIFF: DiffPage = { added: 0, removed: 0, isCoarse: false, lineCount: 0, lines: [] };

export interface Comparison {
  identical: boolean;
  /** Absent where lines cannot be compared. */
  diff?: DiffPage;
  /** What a diff does not show. */
  remarks: string[];
}

export async function firstDifference(a: ByteSource, b: ByteSource, job: Job): Promise<number | undefined> {
  const shared = Math.min(a.size, b.size);
  for (let start = 0; start < shared; start += CHUNK_BYTES) {
    const [ours, theirs] = [a, b].map((version) => version.read(start, Math.min(CHUNK_BYTES, shared - start)));
    if (Buffer.compare(ours, theirs) !== 0) return start + ours.findIndex((byte, at) => byte !== theirs[at]);
    await job.yieldIfDue();
  }
  return a.size === b.size ? undefined : shared;
}

async function read(context: ToolContext, { path, version = NOTHING }: Side): Promise<EncodedText | undefined> {
  await context.job.yieldIfDue();
  const own = version.read(0, version.size);
  const text = await documentAsText(path.shown, own, context);
  const bytes = text ?? own;
  const format = await new FileDecoder(path, context, text && "utf-8").format(bytes);
  return format && { bytes, encoding: format.encoding };
}

export async function compareSides(context: ToolContext, a: Side, b: Side, page: PageRequest): Promise<Comparison> {
  const [oldBytes, newBytes] = [a.version ?? NOTHING, b.version ?? NOTHING];
  const offset = await firstDifference(oldBytes, newBytes, context.job);
  const remarks = !a.version ? ["The file did not exist before."] : !b.version ? ["The file is gone now."] : [];
  if (offset === undefined) return { identical: remarks.length === 0, diff: NO_DIFF, remarks };

  const inBytes = `They have ${oldBytes.size} and ${newBytes.size} bytes, and first differ at offset ${offset}.`;
  if (Math.max(oldBytes.size, newBytes.size) > LIMITS.editedFile.value) {
    return {
      identical: false,
      remarks: [...remarks, `Files over ${LIMITS.editedFile.text} are not compared by line.`, inBytes],
    };
  }
  const [old, next] = [await read(context, a), await read(context, b)];
  if (!old || !next) return { identical: false, remarks: [...remarks, "Binary content differs.", inBytes] };

  const { diff, contrasts } = await compute(context.job, compareTexts, { versions: [old, next], page });
  if (!diff) {
    const what = contrasts.join(" and ") || `bytes that do not show in it. ${inBytes.slice(0, -1)}`;
    remarks.push(`The text is the same. They differ only in ${what}.`);
    return { identical: false, diff: NO_DIFF, remarks };
  }
  if (contrasts.length > 0) remarks.push(`They also differ in ${contrasts.join(" and ")}.`);
  return { identical: false, diff, remarks };
}
