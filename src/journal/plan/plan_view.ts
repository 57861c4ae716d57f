import { Buffer } from "node:buffer";
import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { type Kind, notAFile } from "../../disk/reading.ts";
import type { Access, Entry, Policy, ResolveOptions } from "../../policy/policy.ts";
import { namesFolder } from "../../policy/spelling.ts";
import type { Job } from "../../threads/job.ts";
import { FirstReads } from "./first_reads.ts";
import { bytesOf, chunksOfNode, hashOf, Overlay, type OverlayNode, sizeOf } from "./overlay.ts";
import { Savepoint } from "./savepoint.ts";

/** The reading half of a plan: the disk, with the plan's steps laid over it. */
export class PlanView {
  protected readonly savepoint: Savepoint = new Savepoint();
  protected overlay: Overlay;
  #subject?: AllowedPath;
  readonly #namedAsFolders = new WeakSet<AllowedPath>();
  readonly #firstReads = new FirstReads();

  constructor(readonly policy: Policy, protected readonly trashFolder: AllowedPath, readonly job: Job) {
    this.overlay = new Overlay(policy, trashFolder, this.savepoint);
  }

  /** The first path resolved that is not a folder: the one that a call's `expected_hash` is about. */
  get subject(): AllowedPath | undefined {
    return this.#subject;
  }

  /** Whether every entry that was looked at is still the same on disk, by its size, mode and modification time. */
  isCurrent(): boolean {
    return this.overlay.isCurrent();
  }

  /** `Policy.resolve`, but it sees the links that earlier steps made, moved or removed. */
  async resolve(input: string, access: Access, options: Omit<ResolveOptions, "view"> = {}): Promise<AllowedPath> {
    const path = await this.policy.resolve(input, access, { ...options, view: this.overlay });
    if (namesFolder(input, this.policy.machine)) this.#namedAsFolders.add(path);
    if (!this.#subject && this.kind(path) !== "dir") this.#subject = path;
    return path;
  }

  /** Undefined if nothing is there. */
  kind(path: AllowedPath): Kind | undefined {
    return this.overlay.at(path.real).kind;
  }

  size(path: AllowedPath): number {
    return sizeOf(this.existing(path));
  }

  /** Undefined for something new whose mode the umask will decide. */
  mode(path: AllowedPath): number | undefined {
    return this.existing(path).mode;
  }

  /** Undefined for something new. */
  modified(path: AllowedPath): Date | undefined {
    return this.existing(path).modified;
  }

  hasOtherLinks(path: AllowedPath): boolean {
    const { kind, links = 1 } = this.overlay.at(path.real);
    return kind === "file" && links > 1;
  }

  linkTarget(path: AllowedPath): string | undefined {
    return this.overlay.at(path.real).linkTarget;
  }

  /** What a caller may see of a folder, sorted by name. */
  entries(folder: AllowedPath): Entry[] {
    this.policy.require(folder, "read");
    const node = this.existing(folder);
    return (node.kind === "dir" ? this.overlay.entries(node, folder.real) : [])
      .map(({ name, kind }) => ({ name, kind: kind!, path: this.policy.child(folder, name, kind === "dir") }))
      .filter((entry) => this.policy.permits(entry.path, "list"));
  }

  /** Counts hidden entries too. */
  isEmptyFolder(path: AllowedPath): boolean {
    const node = this.overlay.at(path.real);
    return node.kind === "dir" && this.overlay.entries(node, path.real).length === 0;
  }

  /** A whole file, for editing. */
  read(path: AllowedPath): Uint8Array {
    this.requireEditable(path);
    return this.wholeOf(this.readableFile(path), "read");
  }

  readPart(path: AllowedPath, start: number, length: number): Uint8Array {
    return bytesOf(this.readableFile(path), start, length);
  }

  /** A file of any size. A chunk is good only until the next is taken. */
  chunks(path: AllowedPath): Iterable<Uint8Array> {
    return chunksOfNode(this.readableFile(path));
  }

  /** The SHA-256 of a file of any size. */
  async hash(path: AllowedPath): Promise<string> {
    const node = this.readableFile(path);
    const hash = await hashOf(node, this.job);
    if (node.origin && node.tail.length === 0) this.#firstReads.noteHash(node.origin, node.kept, hash);
    return hash;
  }

  /** A hash of a file, a link or a whole folder. */
  digest(path: AllowedPath): Promise<string> {
    return this.overlay.digest(this.existing(path), path.real, this.job);
  }

  /** A whole file. `take` is for one whose bytes the plan is about to replace. */
  protected wholeOf({ origin, kept, tail }: OverlayNode, how: "read" | "take"): Uint8Array {
    if (kept === 0) return tail;
    const onDisk = this.#firstReads[how](origin!, kept);
    return tail.length === 0 ? onDisk : Buffer.concat([onDisk, tail]);
  }

  protected existing(path: AllowedPath): OverlayNode {
    const node = this.overlay.at(path.real);
    if (!node.kind) throw this.policy.notFound(path);
    return node;
  }

  protected readableFile(path: AllowedPath): OverlayNode {
    this.policy.require(path, "read");
    const node = this.existing(path);
    if (node.kind !== "file") throw notAFile(path, node.kind!);
    if (node.isUnwritten) throw tooLargeToEdit(path);
    return node;
  }

  protected refuseFolderName(path: AllowedPath): void {
    if (!this.#namedAsFolders.has(path)) return;
    const message = `${path.shown}/ ends in a slash, so it names a folder.`;
    throw new ToolError("NOT_A_FILE", message, "Add the file's name, or leave the slash out.");
  }

  protected requireEditable(path: AllowedPath): void {
    if (sizeOf(this.readableFile(path)) <= LIMITS.editedFile.value) return;
    throw tooLargeToEdit(path);
  }
}

function tooLargeToEdit(path: AllowedPath): ToolError {
  return new ToolError(
    "TOO_LARGE",
    `${path.shown} is over ${LIMITS.editedFile.text}, the limit for this kind of edit and for an overwrite.`,
    "At any size, edit_file replaces text within lines or in a column, and write_file appends.",
  );
}
