import { Buffer, isUtf8 } from "node:buffer";
import * as zip from "@zip.js/zip.js/lib/zip-core-native.js";
import { ToolError } from "../../base/errors.ts";
import { codecFor, detectEncoding } from "../../text/encoding/encodings.ts";
import type { Job } from "../../threads/job.ts";
import type { ByteSource } from "../line_reader.ts";
import { type Member, requireFewMembers, tidyName } from "./member.ts";
import { collector } from "./streams.ts";

const FILE_TYPE_BITS = { file: 0o100000, dir: 0o040000, link: 0o120000 } as Record<Member["kind"], number>;

zip.configure({ useWebWorkers: false, chunkSize: 64 * 1024 });

class SourceReader extends zip.Reader<ByteSource> {
  constructor(private readonly source: ByteSource) {
    super(source);
    this.size = source.size;
  }

  /** It copies, because the library takes a chunk's buffer to start with the chunk. */
  override readUint8Array(start: number, length: number): Promise<Uint8Array<ArrayBuffer>> {
    return Promise.resolve(new Uint8Array(this.source.read(start, length)));
  }
}

/** The library's entries take kilobytes each, so they are never all kept. */
async function* entriesOf(source: ByteSource, job: Job): AsyncGenerator<zip.Entry> {
  // Names that leave their folder are listed as they are, and refused on extraction.
  const reader = new zip.ZipReader(new SourceReader(source), { checkCrc32: true, filenameValidation: "tolerant" });
  let count = 0;
  for await (const entry of reader.getEntriesGenerator()) {
    count++;
    requireFewMembers(count);
    await job.yieldIfDue();
    yield entry;
  }
}

export async function* zipMembers(source: ByteSource, job: Job): AsyncGenerator<Member> {
  let legacyName: ((entry: zip.Entry) => string) | undefined;
  for await (const entry of entriesOf(source, job)) {
    if (hasLegacyName(entry)) legacyName ??= await legacyDecoder(entriesOf(source, job));
    // Some Windows programs separate with backslashes.
    const name = (hasLegacyName(entry) ? legacyName!(entry) : entry.filename).replaceAll("\\", "/");
    yield {
      name: tidyName(name),
      kind: entry.directory || name.endsWith("/") ? "dir" : entry.symlink ? "link" : "file",
      size: entry.uncompressedSize,
      mode: entry.unixMode,
      modified: entry.lastModDate,
      read: () => contentOf(entry as zip.FileEntry, name, job),
    };
  }
}

/** Older programs store names in the system's code page, and do not say which. */
function hasLegacyName(entry: zip.Entry): boolean {
  return !isUtf8(entry.rawFilename) && !entry.extraFieldUnicodePath;
}

/** Guesses the code page from all such names together. */
async function legacyDecoder(entries: AsyncIterable<zip.Entry>): Promise<(entry: zip.Entry) => string> {
  const sample: Uint8Array[] = [];
  for await (const entry of entries) {
    if (hasLegacyName(entry)) sample.push(entry.rawFilename, Buffer.from("\n"));
  }
  const label = (await detectEncoding(Buffer.concat(sample), {}))?.label ?? "";
  // Western names are in the DOS code page, which the library has decoded already.
  const codec = /jis|gb|big5|euc|866|93[26]|949|950/i.test(label) ? await codecFor(label) : undefined;
  return (entry) => codec ? codec.decode(entry.rawFilename) : entry.filename;
}

async function contentOf(entry: zip.FileEntry, name: string, job: Job): Promise<Uint8Array> {
  const hint = "Ask the user to unpack it.";
  if (entry.encrypted) throw new ToolError("ENCODING", `${name} is encrypted, and needs a password.`, hint);
  const content = collector(entry.uncompressedSize, job);
  await entry.getData(content.writable).catch((error) => {
    if (error.message !== zip.ERR_UNSUPPORTED_COMPRESSION) throw error;
    throw new ToolError("ENCODING", `${name} is compressed by a method other than Deflate.`, hint);
  });
  return content.bytes();
}

export async function packZip(members: readonly Member[], job: Job): Promise<Uint8Array> {
  const writer = new zip.ZipWriter(new zip.Uint8ArrayWriter());
  for (const { name, kind, mode = 0o644, modified, read } of members) {
    await job.yieldIfDue();
    await writer.add(name, kind === "dir" ? undefined : new zip.Uint8ArrayReader(await read()), {
      directory: kind === "dir",
      unixMode: FILE_TYPE_BITS[kind] | mode,
      lastModDate: modified,
      onprogress: async () => await job.yieldIfDue(),
    });
  }
  return await writer.close();
}
