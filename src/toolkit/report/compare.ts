import { Buffer } from "node:buffer";
import { ToolError } from "../../base/errors.ts";
import { isBinaryDocument } from "../../files/documents/formats.ts";
import type { DocumentContext } from "../../files/documents/read_document.ts";
import type { FileDecoder } from "../../files/decoder.ts";
import type { ExcerptSize } from "../../text/diff/excerpt.ts";
import { diffVersions, type VersionsDiff } from "../../text/diff/versions.ts";
import { compute } from "../../threads/compute.ts";
import type { Job } from "../../threads/job.ts";

/** A binary document's text, as UTF-8. Undefined for any other file, and for a document that cannot be read. */
export async function documentAsText(
  name: string,
  bytes: Uint8Array,
  context: DocumentContext,
): Promise<Uint8Array | undefined> {
  if (!isBinaryDocument(name, bytes)) return undefined;
  const { readDocument } = await import("../../files/documents/read_document.ts");
  try {
    return new TextEncoder().encode((await readDocument({ name, bytes }, context)).text);
  } catch (error) {
    if (error instanceof ToolError && error.code !== "CANCELLED") return undefined;
    throw error;
  }
}

/** Two versions of a document as their texts, if those differ. Any other pair comes back as it is. */
export async function comparable(
  name: string,
  versions: [Uint8Array, Uint8Array],
  context: DocumentContext,
): Promise<{ versions: [Uint8Array, Uint8Array]; encoding?: "utf-8" }> {
  const texts: Uint8Array[] = [];
  for (const bytes of versions) {
    const text = bytes.length === 0 ? bytes : await documentAsText(name, bytes, context);
    if (!text) return { versions };
    texts.push(text);
  }
  const [old, now] = texts;
  return Buffer.compare(old, now) === 0 ? { versions } : { versions: [old, now], encoding: "utf-8" };
}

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
