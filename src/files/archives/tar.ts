import { Buffer } from "node:buffer";
import { pipeline, Readable } from "node:stream";
import { createGunzip, createGzip } from "node:zlib";
import { createTarDecoder, packTar as packEntries, type TarEntry, type TarHeader } from "modern-tar";
import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { Job } from "../../threads/job.ts";
import type { ByteSource } from "../line_reader.ts";
import { type Member, requireFewMembers, tidyName } from "./member.ts";
import { chunksOf, collector } from "./streams.ts";

const TYPES = { file: "file", dir: "directory", link: "symlink", "hard link": "link" } as const;
const ZLIB = { chunkSize: 256 * 1024 };

function kindOf({ type = "file" }: TarHeader): Member["kind"] {
  return (Object.keys(TYPES) as (keyof typeof TYPES)[]).find((kind) => TYPES[kind] === type) ?? "other";
}

function requireScannable(bytes: number): void {
  if (bytes <= LIMITS.tarLength.value) return;
  const message =
    `The archive is over ${LIMITS.tarLength.text} when unpacked, and a tar can only be read from its start.`;
  throw new ToolError("TOO_LARGE", message, "Ask the user to use an archive program.");
}

/** Unlike DecompressionStream, zlib takes a file of several gzip streams, or one with padding at its end. */
function through(zlib: ReturnType<typeof createGzip>, chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  // An error ends the last stream too, so whoever reads that gets it.
  return pipeline(Readable.from(chunks, { highWaterMark: 1 }), zlib, () => {});
}

async function* withinLimit(chunks: AsyncIterable<Uint8Array>, job: Job): AsyncGenerator<Uint8Array> {
  let length = 0;
  for await (const chunk of chunks) {
    length += chunk.length;
    requireScannable(length);
    await job.yieldIfDue();
    yield chunk;
  }
}

/** The checksum of a .tar.gz comes last, so its members are verified only once they have all been passed. */
export async function* tarMembers(source: ByteSource, isGzipped: boolean, job: Job): AsyncGenerator<Member> {
  const stored = chunksOf(source, job);
  const chunks = withinLimit(isGzipped ? through(createGunzip(ZLIB), stored) : stored, job);
  let count = 0;
  let declared = 0;
  for await (const { header, body } of ReadableStream.from(chunks).pipeThrough(createTarDecoder({ strict: true }))) {
    count++;
    declared += header.size;
    requireFewMembers(count);
    requireScannable(declared);
    const kind = kindOf(header);
    const read = async (): Promise<Uint8Array> => {
      if (kind !== "file") return Buffer.from(header.linkname ?? "");
      const content = collector(header.size, job);
      await body.pipeTo(content.writable);
      return content.bytes();
    };
    yield { name: tidyName(header.name), kind, size: header.size, mode: header.mode, modified: header.mtime, read };
    await body.cancel();
  }
}

export async function packTar(members: readonly Member[], isGzipped: boolean, job: Job): Promise<Uint8Array> {
  const entries: TarEntry[] = [];
  for (const { name, kind, mode, modified: mtime, read } of members) {
    await job.yieldIfDue();
    const body = kind === "file" ? await read() : undefined;
    const linkname = kind === "link" ? new TextDecoder().decode(await read()) : undefined;
    const type = TYPES[kind as keyof typeof TYPES];
    const header = { name: kind === "dir" ? `${name}/` : name, size: body?.length ?? 0, type, mode, mtime, linkname };
    entries.push({ header, body });
  }
  const tar = await packEntries(entries);
  if (!isGzipped) return tar;
  const source: ByteSource = { size: tar.length, read: (start, length) => tar.subarray(start, start + length) };
  return Buffer.concat(await Array.fromAsync(through(createGzip(ZLIB), chunksOf(source, job))));
}
