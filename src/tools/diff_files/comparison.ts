// Compares two versions: by their bytes, then as text.
import { Buffer } from "node:buffer";
import { LIMITS } from "../../base/limits.ts";
import { FileDecoder } from "../../files/decoder.ts";
import type { ByteSource } from "../../files/line_reader.ts";
import { type CountedDiff, diffTexts } from "../../text/diff/diff.ts";
import { endingOf, withEnding } from "../../text/line_endings.ts";
import type { Job } from "../../threads/job.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import type { Side } from "./versions.ts";

const CHUNK_BYTES = 1024 * 1024;
const NOTHING: ByteSource = { size: 0, read: () => new Uint8Array() };
const ENDING_NAMES = { "\n": "LF", "\r\n": "CRLF", "\r": "CR", mixed: "mixed" };

export interface Comparison {
  identical: boolean;
  /** Absent where lines cannot be compared. */
  diff?: CountedDiff;
  /** What a diff does not show. */
  remarks: string[];
}

interface Reading {
  text: string;
  /** The BOM, where git would show it as part of the first line. */
  lead: string;
  encoding: string;
  ending?: string;
}

async function firstDifference(a: ByteSource, b: ByteSource, job: Job): Promise<number | undefined> {
  const shared = Math.min(a.size, b.size);
  for (let start = 0; start < shared; start += CHUNK_BYTES) {
    const [ours, theirs] = [a, b].map((version) => version.read(start, Math.min(CHUNK_BYTES, shared - start)));
    if (Buffer.compare(ours, theirs) !== 0) return start + ours.findIndex((byte, at) => byte !== theirs[at]);
    await job.yieldIfDue();
  }
  return a.size === b.size ? undefined : shared;
}

async function read(context: ToolContext, { path, version = NOTHING }: Side): Promise<Reading | undefined> {
  const decoded = await new FileDecoder(path, context).decode(version.read(0, version.size));
  if (!decoded) return undefined;
  const { text, encoding: { label, bomLength } } = decoded;
  const ending = endingOf(text);
  return {
    text,
    lead: label === "utf-8" && bomLength > 0 ? "\ufeff" : "",
    encoding: bomLength > 0 ? `${label} with BOM` : label,
    ending: ending && ENDING_NAMES[ending],
  };
}

function withLf({ text, ending }: Reading): string {
  return ending === "CR" ? text.replaceAll("\r", "\n") : withEnding(text, "\n");
}

export async function compareSides(context: ToolContext, a: Side, b: Side): Promise<Comparison> {
  const [oldBytes, newBytes] = [a.version ?? NOTHING, b.version ?? NOTHING];
  const offset = await firstDifference(oldBytes, newBytes, context.job);
  const remarks = !a.version ? ["The file did not exist before."] : !b.version ? ["The file is gone now."] : [];
  if (offset === undefined) return { identical: remarks.length === 0, diff: diffTexts("", ""), remarks };

  const inBytes = `They have ${oldBytes.size} and ${newBytes.size} bytes, and first differ at offset ${offset}.`;
  if (Math.max(oldBytes.size, newBytes.size) > LIMITS.editedFile.value) {
    return {
      identical: false,
      remarks: [...remarks, `Files over ${LIMITS.editedFile.text} are not compared by line.`, inBytes],
    };
  }
  const [old, next] = [await read(context, a), await read(context, b)];
  if (!old || !next) return { identical: false, remarks: [...remarks, "Binary content differs.", inBytes] };

  const contrasts = [];
  if (old.encoding !== next.encoding && oldBytes.size > 0 && newBytes.size > 0) {
    contrasts.push(`encoding (${old.encoding} → ${next.encoding})`);
  }
  const hasSameLines = withLf(old) === withLf(next);
  if (hasSameLines ? old.text !== next.text : old.ending && next.ending && old.ending !== next.ending) {
    contrasts.push(`line endings (${old.ending} → ${next.ending})`);
  }
  if (hasSameLines) {
    const what = contrasts.join(" and ") || `bytes that do not show in it. ${inBytes.slice(0, -1)}`;
    remarks.push(`The text is the same. They differ only in ${what}.`);
    return { identical: false, diff: diffTexts("", ""), remarks };
  }
  if (contrasts.length > 0) remarks.push(`They also differ in ${contrasts.join(" and ")}.`);
  return { identical: false, diff: diffTexts(old.lead + old.text, next.lead + next.text), remarks };
}
