// Writes file diffs in git's patch format, byte for byte, so that `git apply` takes them in any encoding.
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";
import { wholeDiff } from "../text/diff/whole_diff.ts";
import { latin1 } from "../text/encoding/latin1.ts";
import { compute } from "../threads/compute.ts";
import type { Job } from "../threads/job.ts";
import type { FileDiff, Version } from "./diff.ts";

const BASE85 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
const BYTES_PER_LINE = 52;
const NO_BYTES = new Uint8Array();

export interface FilePatch {
  path: string;
  /** Its old path, if it was renamed. */
  from?: string;
  action: "created" | "removed" | "moved" | "edited";
  /** Both are absent for a binary file. */
  added?: number;
  removed?: number;
  bytes: Uint8Array;
}

export interface Patch {
  files: FilePatch[];
  /** The files that it lacks, each with the reason. */
  omitted: { path: string; reason: string }[];
  /** The files that were also changed outside. */
  outside: string[];
}

/** `diffs` must list every file. Folders and outside edits are no part of a patch. */
export async function patchOf(diffs: readonly FileDiff[], job: Job): Promise<Patch> {
  const pathOf = ({ before, after }: FileDiff): string => (after ?? before)!.path;
  const own = diffs.filter(({ by }) => by !== "outside");
  const omitted = own.flatMap((diff) => {
    const reason = whyOmitted(diff);
    return reason ? [{ path: pathOf(diff), reason }] : [];
  });
  const shown = own.filter((diff) => !whyOmitted(diff) && (diff.before ?? diff.after)!.kind !== "dir");
  const files: FilePatch[] = [];
  for (const [before, after] of pairsOf(shown)) {
    const file = await filePatch(before, after, job);
    if (file) files.push(file);
  }
  return {
    files,
    omitted,
    outside: [...new Set(diffs.filter(({ by }) => by !== "agent").map(pathOf))],
  };
}

function whyOmitted({ before, after, missing, offset }: FileDiff): string | undefined {
  if ([before, after].some((version) => version && version.path === version.real)) return "in another root";
  if ((before ?? after)!.kind === "other") return "not a regular file";
  return missing ?? (offset ? "too large" : undefined);
}

type Pair = [before: Version | undefined, after: Version | undefined];

/** git wants each path once. So a file that took another's name is an edit of that name, and not a rename. */
function pairsOf(diffs: FileDiff[]): Pair[] {
  const [olds, news] = (["before", "after"] as const).map((side) =>
    new Map(diffs.flatMap(({ [side]: version }) => version ? [[version.path, version] as const] : []))
  );
  return diffs.flatMap(({ before, after }): Pair[] => {
    const successor = before && news.get(before.path);
    const predecessor = after && olds.get(after.path);
    if (!successor && !predecessor) return [[before, after]];
    const ofOldName: Pair[] = !before
      ? []
      : successor && successor.kind !== before.kind
      ? [[before, undefined], [undefined, successor]]
      : [[before, successor]];
    return after && !predecessor ? [...ofOldName, [undefined, after]] : ofOldName;
  });
}

async function filePatch(
  before: Version | undefined,
  after: Version | undefined,
  job: Job,
): Promise<FilePatch | undefined> {
  const [from, to] = [before ?? after!, after ?? before!].map(({ path }) => path.replace(/^\.\//, ""));
  const [oldBytes, newBytes] = [before?.bytes ?? NO_BYTES, after?.bytes ?? NO_BYTES];
  const header = [
    ...!before ? [`new file mode ${gitMode(after!)}`] : [],
    ...!after ? [`deleted file mode ${gitMode(before!)}`] : [],
    ...before && after && gitMode(before) !== gitMode(after)
      ? [`old mode ${gitMode(before)}`, `new mode ${gitMode(after)}`]
      : [],
    ...from !== to ? [`rename from ${quoted(from)}`, `rename to ${quoted(to)}`] : [],
  ];
  const isSame = Buffer.compare(oldBytes, newBytes) === 0;
  if (isSame && header.length === 0) return undefined;
  const isBinary = !isSame && (oldBytes.includes(0) || newBytes.includes(0));
  const changes = isBinary
    ? undefined
    : await compute(job, wholeDiff, { before: latin1(oldBytes), after: latin1(newBytes) });
  const labels = [`--- ${before ? label(`a/${from}`) : "/dev/null"}`, `+++ ${after ? label(`b/${to}`) : "/dev/null"}`];
  const body = !changes
    ? [`index ${blobId(before)}..${blobId(after)}`, "GIT binary patch", ...literal(newBytes), ...literal(oldBytes)]
    : isSame
    ? []
    : [...labels, changes.hunks];
  const lines = [`diff --git ${quoted(`a/${from}`)} ${quoted(`b/${to}`)}`, ...header, ...body];
  return {
    path: to,
    from: from === to ? undefined : from,
    action: !before ? "created" : !after ? "removed" : from === to ? "edited" : "moved",
    added: changes?.added,
    removed: changes?.removed,
    bytes: new Uint8Array(Buffer.from(`${lines.join("\n")}\n`, "latin1")),
  };
}

function gitMode({ kind, mode = 0 }: Version): string {
  return kind === "link" ? "120000" : mode & 0o100 ? "100755" : "100644";
}

/** A name's UTF-8 bytes, in C quotes if it needs them. */
function quoted(name: string): string {
  const bytes = latin1(Buffer.from(name));
  const escaped = bytes.replace(
    /["\\]|[^ -~\x80-\xff]/g,
    (found) => /["\\]/.test(found) ? `\\${found}` : `\\${found.charCodeAt(0).toString(8).padStart(3, "0")}`,
  );
  return escaped === bytes ? bytes : `"${escaped}"`;
}

/** A tab marks the end of a name that holds a space. */
function label(name: string): string {
  return quoted(name) + (name.includes(" ") ? "\t" : "");
}

function blobId(version: Version | undefined): string {
  if (!version?.bytes) return "0".repeat(40);
  return createHash("sha1").update(`blob ${version.bytes.length}\0`).update(version.bytes).digest("hex");
}

/** A whole binary file: deflated, then in base 85, each line led by a letter that gives its length. */
function literal(bytes: Uint8Array): string[] {
  const packed = deflateSync(bytes);
  const lines = [`literal ${bytes.length}`];
  for (let start = 0; start < packed.length; start += BYTES_PER_LINE) {
    const count = Math.min(BYTES_PER_LINE, packed.length - start);
    const padded = Buffer.concat([packed.subarray(start, start + count)], Math.ceil(count / 4) * 4);
    let line = BASE85[9 + count];
    for (let at = 0; at < count; at += 4) {
      const group = padded.readUInt32BE(at);
      for (let power = 4; power >= 0; power--) line += BASE85[Math.floor(group / 85 ** power) % 85];
    }
    lines.push(line);
  }
  return [...lines, ""];
}
