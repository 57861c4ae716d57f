// The tree as it will be after the steps planned so far. It reads the disk on demand and never writes to it.
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { isHeld, isRefusal } from "../../disk/failure.ts";
import { type Kind, list, readBytes, readLink, stat } from "../../disk/reading.ts";
import { openBytes } from "../../disk/stored_bytes.ts";
import type { PlannedView } from "../../policy/locate.ts";
import { below, foldCase, isInside, pathsOf } from "../../policy/paths.ts";
import type { Policy } from "../../policy/policy.ts";
import type { Job } from "../../threads/job.ts";
import { Savepoint } from "./savepoint.ts";

const CHUNK_BYTES = 1024 * 1024;
const SMALL_TREE = { entries: 2000, bytes: 64 * 1024 * 1024 };

/** A file, folder or link as the plan leaves it. A file's bytes are the first `kept` bytes of its origin, then `tail`. */
export interface OverlayNode {
  name: string;
  /** Undefined where nothing is. */
  kind?: Kind;
  /** Where on disk the node's content or entries come from. */
  origin?: AllowedPath;
  /** Undefined for something new that the umask decides. */
  mode?: number;
  modified?: Date;
  /** How many hard links it has on disk. */
  links?: number;
  kept: number;
  tail: Uint8Array;
  /** Its bytes are a streamed edit's, which no file has until the change is recorded. */
  isUnwritten?: boolean;
  linkTarget?: string;
  children: Map<string, OverlayNode>;
  /** The plan put it here, so the disk knows nothing of this path or those below. */
  placed: boolean;
}

const NO_BYTES = new Uint8Array();

export function newNode(info: Partial<OverlayNode> = {}): OverlayNode {
  return { name: "", kept: 0, tail: NO_BYTES, children: new Map(), placed: false, ...info };
}

export function sizeOf(node: OverlayNode): number {
  return node.kept + node.tail.length;
}

export function bytesOf(node: OverlayNode, start = 0, length = Infinity): Uint8Array {
  const end = Math.min(start + length, sizeOf(node));
  const added = node.tail.subarray(Math.max(0, start - node.kept), Math.max(0, end - node.kept));
  if (start >= node.kept) return added;
  const onDisk = readBytes(node.origin!, start, Math.min(end, node.kept) - start);
  return added.length === 0 ? onDisk : Buffer.concat([onDisk, added]);
}

/** A file's bytes in order. A chunk is good only until the next is taken. */
export function* chunksOfNode({ origin, kept, tail }: OverlayNode): Generator<Uint8Array> {
  using onDisk = kept > 0 ? openBytes({ path: origin!, length: kept }) : undefined;
  for (let at = 0; at < kept; at += CHUNK_BYTES) yield onDisk!.read(at, Math.min(CHUNK_BYTES, kept - at));
  yield tail;
}

export async function hashOf(node: OverlayNode, job: Job): Promise<string> {
  const hash = createHash("sha256");
  for (const chunk of chunksOfNode(node)) {
    hash.update(chunk);
    await job.yieldIfDue();
  }
  return hash.digest("hex");
}

export function nodeOnDisk(origin: AllowedPath, name = ""): OverlayNode {
  const info = stat(origin);
  if (!info) return newNode({ name });
  const { kind, mode, modified, size, links } = info;
  const linkTarget = kind === "link" ? readLink(origin) : undefined;
  return newNode({ name, kind, origin, mode, modified, links, kept: kind === "file" ? size : 0, linkTarget });
}

export class Overlay implements PlannedView {
  /** The outermost roots and the trash. Their nodes are made on first use. */
  readonly #tops: { path: AllowedPath; node?: OverlayNode }[];
  /** Each entry that was read from disk, as it was found. */
  readonly #found: [AllowedPath, OverlayNode][] = [];
  #hasPlaced = false;

  constructor(private readonly policy: Policy, trash: AllowedPath, private readonly savepoint = new Savepoint()) {
    const roots = policy.roots.toSorted((a, b) => a.real.length - b.real.length);
    this.#tops = [trash, ...roots.flatMap((root) => policy.at(root.real, true) ?? [])].map((path) => ({ path }));
  }

  at(real: string): OverlayNode {
    return this.#chain(real).at(-1)!;
  }

  /** Puts `node` at a path whose folder exists. An empty node removes what is there. */
  place(real: string, node: OverlayNode): void {
    const { dirname, basename } = pathsOf(this.policy.machine);
    this.adopt(this.at(dirname(real)), real, { ...node, name: basename(real), placed: true });
    this.#hasPlaced = true;
  }

  /** `real` is any path on the folder's volume, which decides whether letter case counts. */
  adopt(folder: OverlayNode, real: string, entry: OverlayNode): void {
    this.savepoint.set(folder.children, this.#key(folder, real, entry.name), entry);
  }

  isCurrent(): boolean {
    const stamp = ({ kind, kept, mode, modified, linkTarget }: OverlayNode): string =>
      JSON.stringify([kind, kept, mode, modified, linkTarget]);
    return this.#found.every(([origin, node]) => stamp(node) === stamp(nodeOnDisk(origin)));
  }

  plannedAt(real: string): { linkTarget?: string } | undefined {
    const chain = this.#hasPlaced ? this.#chain(real) : [];
    return chain.some((node) => node.placed) ? { linkTarget: chain.at(-1)!.linkTarget } : undefined;
  }

  /** What is in a folder, sorted by name, with no rule applied. `real` is where the folder is now. */
  entries(folder: OverlayNode, real: string): OverlayNode[] {
    if (folder.origin) { for (const { name } of list(folder.origin)) this.#child(folder, real, name); }
    return [...folder.children.values()].filter((node) => node.kind).sort((a, b) => a.name < b.name ? -1 : 1);
  }

  /** One hash over the names, link targets and bytes of a tree. For a file it is the file's SHA-256. */
  async digest(node: OverlayNode, real: string, job: Job): Promise<string> {
    if (node.kind === "file") return await hashOf(node, job);
    const hash = createHash("sha256").update(`${node.kind}\0${node.linkTarget ?? ""}\0`);
    for (const entry of node.kind === "dir" ? this.entries(node, real) : []) {
      hash.update(`${entry.name}\0${await this.digest(entry, real, job)}`);
      await job.yieldIfDue();
    }
    return hash.digest("hex");
  }

  /** `digest`, unless the tree is too large to read at once, or a part of it cannot be read. */
  async digestIfSmall(top: OverlayNode, real: string, job: Job): Promise<string | undefined> {
    try {
      const nodes = [top];
      let bytes = 0;
      for (const node of nodes) {
        if (node.kind === "dir") { for (const entry of this.entries(node, real)) nodes.push(entry); }
        bytes += sizeOf(node);
        if (nodes.length > SMALL_TREE.entries || bytes > SMALL_TREE.bytes) return undefined;
      }
      return await this.digest(top, real, job);
    } catch (error) {
      if (isRefusal(error) || isHeld(error)) return undefined;
      throw error;
    }
  }

  #chain(real: string): OverlayNode[] {
    const { machine } = this.policy;
    const top = this.#tops.find(({ path }) => isInside(path.real, real, machine))!;
    top.node ??= this.#read(top.path);
    const chain = [top.node];
    const rest = below(top.path.real, real, machine);
    for (const name of rest ? rest.split(pathsOf(machine).sep) : []) chain.push(this.#child(chain.at(-1)!, real, name));
    return chain;
  }

  #child(folder: OverlayNode, real: string, name: string): OverlayNode {
    if (folder.kind !== "dir") return newNode({ name });
    const key = this.#key(folder, real, name);
    let node = folder.children.get(key);
    if (!node) {
      node = folder.origin ? this.#read(this.policy.child(folder.origin, name, false), name) : newNode({ name });
      folder.children.set(key, node);
    }
    return node;
  }

  #read(origin: AllowedPath, name?: string): OverlayNode {
    const node = nodeOnDisk(origin, name);
    this.#found.push([origin, { ...node }]);
    return node;
  }

  #key(folder: OverlayNode, real: string, name: string): string {
    return this.policy.volumes.ignoresCase(folder.origin?.real ?? real) ? foldCase(name) : name;
  }
}
