import { Buffer } from "node:buffer";
import { ToolError } from "../../base/errors.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { notAFile } from "../../disk/reading.ts";
import type { Bytes } from "../../disk/stored_bytes.ts";
import { checkNewName } from "../../policy/names.ts";
import { isInside, pathsOf } from "../../policy/paths.ts";
import type { Policy } from "../../policy/policy.ts";
import type { Job } from "../../threads/job.ts";
import type { Content, WriteStep } from "../steps/steps.ts";
import { Advice } from "./advice.ts";
import { newNode, Overlay, type OverlayNode, sizeOf } from "./overlay.ts";
import { PlanView } from "./plan_view.ts";
import { StepList } from "./step_list.ts";
import { chunksOfFile, isStreamed, type Streamed, streamedFrom } from "./streamed.ts";
import { copyablePart, requireRulesKept, type TreeContext } from "./tree_rules.ts";

export interface PlanOptions {
  policy: Policy;
  trashFolder: AllowedPath;
  job: Job;
  /** Random, and the same when a change is planned again after its approval. */
  token: string;
  bak: boolean;
}

export interface WriteOptions extends Pick<WriteStep, "mode" | "encoding"> {
  /** The caller sent the full content, so replacing a file counts as an overwrite and not as an edit. */
  whole?: boolean;
}

/**
 * An ordered list of steps that can each be reversed. Planning changes nothing on disk. Each method checks the policy
 * for itself and makes the parent folders that it needs.
 */
export class Plan extends PlanView {
  list: StepList = new StepList(this.savepoint, this.policy.machine);
  advice: Advice = new Advice(this.savepoint);
  /** Set when the plan undoes or redoes a change. */
  reverses?: { kind: "undo" | "redo"; change: number };
  /** The ids of the changes that the plan takes back. */
  takesBack: number[] = [];
  /** Files that get a new modification time once the change stands. */
  readonly touched: AllowedPath[] = [];
  /** Set by a planner that has compared the files with history or with the caller's hashes, in place of --auto-occ. */
  checksItsOwnHashes = false;
  /** Set by a planner that only brings back names that were there before, however odd. */
  restoresNames = false;
  readonly #options: PlanOptions;

  constructor(options: PlanOptions) {
    super(options.policy, options.trashFolder, options.job);
    this.#options = options;
  }

  /** Runs `work`. If it throws, nothing that it planned stays. */
  allOrNothing<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.savepoint.run(work);
  }

  /** Drops every step. */
  clear(): void {
    this.overlay = new Overlay(this.policy, this.trashFolder, this.savepoint);
    this.list = new StepList(this.savepoint, this.policy.machine);
    this.advice = new Advice(this.savepoint);
  }

  get #tree(): TreeContext {
    return { policy: this.policy, overlay: this.overlay, job: this.job };
  }

  /** Makes a file or replaces its bytes. Writing what it already holds adds no step. */
  write(path: AllowedPath, bytes: Uint8Array, { whole, ...options }: WriteOptions = {}): void {
    this.refuseFolderName(path);
    if (this.kind(path)) this.requireEditable(path);
    if (this.#options.bak && this.kind(path)) this.#leaveBak(path, bytes);
    this.putBack(path, bytes, { ...options, role: whole ? "whole" : undefined });
  }

  /** `write` for going back: with no size limit and no .bak. */
  putBack(path: AllowedPath, bytes: Uint8Array, options: Pick<WriteStep, "mode" | "encoding" | "role"> = {}): void {
    if (!this.kind(path)) {
      this.#makeRoom(path);
      this.list.write(path.real, undefined, bytes, options);
      this.overlay.place(path.real, newNode({ kind: "file", mode: options.mode, tail: bytes }));
      return;
    }
    const node = this.#writableFile(path, "write");
    this.list.write(path.real, this.wholeOf(node, "take"), bytes, { ...options, mode: undefined });
    this.savepoint.assign(node, { kept: 0, tail: bytes });
  }

  /** `write` for a file that is too large to hold. It must hold `before` on disk. No later step can read it. */
  async writeStreamed(
    path: AllowedPath,
    before: Content,
    after: Streamed,
    options: Pick<WriteStep, "encoding">,
  ): Promise<void> {
    const node = this.#writableFile(path, "write");
    if (before.hash === after.hash) return;
    const next = isStreamed(after)
      ? after
      : Buffer.concat(await Array.fromAsync(after.chunks(), (chunk) => chunk.slice()));
    this.list.writeStreamed(path.real, this.#streamedFromDisk(node, before), next, options);
    this.savepoint.assign(node, { kept: after.size, isUnwritten: true });
  }

  /** `putBack` for a saved version of any size. `before` is what a file that is too large to hold has on disk. */
  putBackSaved(
    path: AllowedPath,
    saved: { content: Content; bytes: Bytes },
    before: Content | undefined,
    options: Pick<WriteStep, "mode" | "encoding" | "role">,
  ): void {
    const { content, bytes } = saved;
    if (bytes instanceof Uint8Array && !before) return this.putBack(path, bytes, options);
    if (before?.hash === content.hash) return;
    const [after, holding] = bytes instanceof Uint8Array ? [bytes, { kept: 0, tail: bytes }] : [
      streamedFrom(path, content, chunksOfFile(bytes.path, bytes.length, this.job)),
      { origin: bytes.path, kept: bytes.length, tail: new Uint8Array() },
    ];
    if (!this.kind(path)) {
      this.#makeRoom(path);
      this.list.writeStreamed(path.real, undefined, after, options);
      this.overlay.place(path.real, newNode({ kind: "file", mode: options.mode, ...holding }));
      return;
    }
    const node = this.#writableFile(path, "write");
    const old = before ? this.#streamedFromDisk(node, before) : this.wholeOf(node, "take");
    this.list.writeStreamed(path.real, old, after, { ...options, mode: undefined });
    this.savepoint.assign(node, holding);
  }

  #streamedFromDisk({ origin }: OverlayNode, content: Content): Streamed {
    return streamedFrom(origin!, content, chunksOfFile(origin!, content.size, this.job));
  }

  /** Adds to a file, or makes it. The old content is neither read nor copied. */
  append(path: AllowedPath, bytes: Uint8Array): void {
    this.refuseFolderName(path);
    if (!this.kind(path)) return this.putBack(path, bytes);
    const node = this.#writableFile(path, "append");
    if (bytes.length === 0) return;
    this.list.add({ op: "append", path: path.real, length: sizeOf(node), tail: this.list.hold(bytes) });
    this.savepoint.assign(node, { tail: node.tail.length === 0 ? bytes : Buffer.concat([node.tail, bytes]) });
  }

  /** `tail` is all that the caller read from `length` on. The change is CONFLICT if the file no longer ends so. */
  truncate(path: AllowedPath, length: number, tail: Uint8Array): void {
    const node = this.#writableFile(path, "write");
    this.list.add({ op: "truncate", path: path.real, length, tail: this.list.hold(tail) });
    const left = node.tail.subarray(0, Math.max(0, length - node.kept));
    this.savepoint.assign(node, { kept: Math.min(node.kept, length), tail: left });
  }

  /** Removes a file whose bytes go into history, not into the trash. */
  unlink(path: AllowedPath): void {
    this.policy.require(path, "remove");
    const node = this.readableFile(path);
    const before = this.list.hold(this.wholeOf(node, "take"));
    this.list.add({ op: "unlink", path: path.real, before, mode: node.mode ?? 0o644 });
    this.overlay.place(path.real, newNode());
  }

  /** Makes a folder, unless it exists. */
  mkdir(path: AllowedPath, mode?: number): void {
    if (this.kind(path) === "dir") return;
    this.#makeRoom(this.policy.at(path.real, true)!);
    this.list.add({ op: "mkdir", path: path.real, mode });
    this.overlay.place(path.real, newNode({ kind: "dir", mode }));
  }

  /** Removes a folder, which must be empty. */
  rmdir(path: AllowedPath): void {
    this.policy.require(path, "remove");
    this.list.add({ op: "rmdir", path: path.real, mode: this.mode(path) ?? 0o755 });
    this.overlay.place(path.real, newNode());
  }

  /** Moves an entry. Where letter case does not count, `to` may be `from` in another case. */
  async move(from: AllowedPath, to: AllowedPath): Promise<void> {
    const name = pathsOf(this.policy.machine).basename(to.given);
    if (this.isSameEntry(from, to)) return this.respell(from, name);
    this.#refuseNesting(from, to, "moved");
    this.policy.require(to, "create");
    const node = await this.#takeOut(from, to);
    this.#makeRoom(to);
    this.list.add({ op: "move", path: from.real, to: to.real }, node);
    this.overlay.place(to.real, node);
  }

  isSameEntry(a: AllowedPath, b: AllowedPath): boolean {
    return a.real.length === b.real.length && isInside(a.real, b.real, this.policy.machine);
  }

  /** Changes only the letter case of a name, on a volume where case does not count. */
  respell(path: AllowedPath, name: string): void {
    this.policy.require(path, "remove");
    const node = this.existing(path);
    const to = this.policy.child(this.policy.parent(path)!, name, node.kind === "dir");
    if (to.real === path.real || to.real.toLowerCase() !== path.real.toLowerCase()) {
      throw new ToolError(
        "VALIDATION",
        `The source and the destination are both ${path.shown}.`,
        "Name another destination.",
      );
    }
    this.list.add({ op: "respell", path: path.real, to: to.real }, node);
    this.overlay.place(path.real, newNode());
    this.overlay.place(to.real, node);
  }

  /** Copies an entry. Resolves to what it left out because of a rule, or because they are pipes or devices. */
  async copy(from: AllowedPath, to: AllowedPath): Promise<AllowedPath[]> {
    this.policy.require(from, "read");
    const source = this.existing(from);
    if (source.kind === "other") throw notAFile(from, source.kind);
    this.#refuseNesting(from, to, "copied");
    this.#makeRoom(this.policy.at(to.real, source.kind === "dir")!);
    const { node, skip, skipped } = await copyablePart(this.#tree, source, from, to);
    const digest = await this.overlay.digest(node, to.real, this.job);
    this.list.add({ op: "copy", path: to.real, from: from.real, skip, digest });
    this.overlay.place(to.real, node);
    return skipped;
  }

  /** Sends an entry to the trash, and resolves to its `sd_id`. A redo passes the old id and the digest it checked. */
  async trash(
    path: AllowedPath,
    id = `sd-${this.#options.token}${this.list.added}`,
    digest?: string,
  ): Promise<string> {
    const node = await this.#takeOut(path);
    this.list.add({ op: "trash", path: path.real, id, digest }, node);
    this.overlay.place(this.#inTrash(id), node);
    return id;
  }

  isInTrash(id: string): boolean {
    return this.overlay.at(this.#inTrash(id)).kind !== undefined;
  }

  /** Restores an entry, which must be in the trash. */
  async untrash(id: string, path: AllowedPath): Promise<void> {
    const node = this.overlay.at(this.#inTrash(id));
    this.policy.require(path, "create");
    await requireRulesKept(this.#tree, node, { to: path });
    this.#makeRoom(path);
    const digest = await this.overlay.digestIfSmall(node, path.real, this.job);
    this.list.add({ op: "untrash", path: path.real, id, digest });
    this.overlay.place(this.#inTrash(id), newNode());
    this.overlay.place(path.real, node);
  }

  /** Deletes for good. It is the one step with no undo, though a failed change still takes it back. */
  async erase(path: AllowedPath): Promise<void> {
    this.list.add({ op: "erase", path: path.real }, await this.#takeOut(path));
  }

  symlink(path: AllowedPath, target: string): void {
    this.policy.require(path, "create");
    this.#makeRoom(path);
    this.list.add({ op: "symlink", path: path.real, target });
    this.overlay.place(path.real, newNode({ kind: "link", linkTarget: target }));
  }

  chmod(path: AllowedPath, mode: number): void {
    this.policy.require(path, "write");
    const node = this.existing(path);
    if (node.kind === "link" || node.kind === "other") throw notAFile(path, node.kind);
    if (node.mode === mode) return;
    this.list.add({ op: "chmod", path: path.real, before: node.mode ?? mode, after: mode });
    this.savepoint.assign(node, { mode });
  }

  /** Renews a file's modification time after the commit, so that `make` notices a file that was renamed into place. */
  touch(path: AllowedPath): void {
    this.touched.push(path);
  }

  #inTrash(id: string): string {
    return pathsOf(this.policy.machine).join(this.trashFolder.real, id);
  }

  #writableFile(path: AllowedPath, access: "write" | "append"): OverlayNode {
    this.policy.require(path, access);
    const node = this.readableFile(path);
    if (node.mode === undefined || (node.mode & 0o222) !== 0) return node;
    throw new ToolError("NOT_ALLOWED", `${path.shown} has no write permission.`, "Ask the user to make it writable.");
  }

  async #takeOut(from: AllowedPath, to?: AllowedPath): Promise<OverlayNode> {
    this.policy.require(from, "remove");
    const node = this.existing(from);
    await requireRulesKept(this.#tree, node, { from, to });
    this.overlay.place(from.real, newNode());
    return node;
  }

  /** Makes sure that something new can go at `path`. */
  #makeRoom(path: AllowedPath): void {
    this.policy.require(path, "append");
    const kind = this.kind(path);
    if (kind) {
      const hint = "Choose another name, or delete what is there first.";
      throw new ToolError("EXISTS", `${path.shown} already exists${kind === "dir" ? ", as a folder" : ""}.`, hint);
    }
    if (!this.restoresNames) checkNewName(pathsOf(this.policy.machine).basename(path.real));
    const folder = this.policy.parent(path);
    if (!folder) throw this.policy.notFound(path);
    if (this.kind(folder) && this.kind(folder) !== "dir") {
      throw new ToolError(
        "EXISTS",
        `${folder.shown} exists and is not a folder.`,
        "Choose a path that is not below it.",
      );
    }
    this.mkdir(folder);
  }

  #refuseNesting(from: AllowedPath, to: AllowedPath, verb: string): void {
    if (!isInside(from.real, to.real, this.policy.machine)) return;
    throw new ToolError("VALIDATION", `${from.shown} cannot be ${verb} into itself.`, "Name a destination outside it.");
  }

  /** Plans a .bak copy at a file's first write in this plan, if the rules allow one. */
  #leaveBak(path: AllowedPath, next: Uint8Array): void {
    const node = this.#writableFile(path, "write");
    const bytes = this.wholeOf(node, "read");
    const bak = this.policy.child(this.policy.parent(path)!, `${node.name}.bak`, false);
    const usable = this.policy.permits(bak, "write") && (this.kind(bak) ?? "file") === "file";
    if (!usable || node.tail.length > 0 || Buffer.compare(bytes, next) === 0) return;
    this.putBack(bak, bytes, { mode: node.mode, role: "bak" });
  }
}
