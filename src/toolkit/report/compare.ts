import type { FileDecoder } from "../../files/decoder.ts";
import type { ExcerptSize } from "../../text/diff/excerpt.ts";
import { diffVersions, type VersionsDiff } from "../../text/diff/versions.ts";
import { compute } from "../../threads/compute.ts";
import type { Job } from "../../threads/job.ts";

/** The diff of two versions of a file, and the lines in each. Undefined if either is binary. */
export async function compareVersions(
  before: Uint8Array,
  after: Uint8Array,
  decoder: FileDecoder,
  { job, context, shown }: { job: Job; context: number; shown: ExcerptSize },
): Promise<VersionsDiff | undefined> {
  const [old, now] = [await decoder.format(before), await decoder.format(after)];
  if (!old || !now) return undefined;
  const versions = [{ bytes: before, encoding: old.encoding }, { bytes: after, encoding: now.encoding }];
  return await compute(job, diffVersions, { versions, context, shown });
}

/** Two versions of a file as text, each read in its own encoding. Undefined if either is binary. */
export async function decodeBoth(
  before: Uint8Array,
  after: Uint8Array,
  decoder: FileDecoder,
): Promise<[string, string] | undefined> {
  const [old, now] = [await decoder.decode(before), await decoder.decode(after)];
  return old && now && [old.text.toWellFormed(), now.text.toWellFormed()];
}
