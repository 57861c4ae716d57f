import { ToolError } from "../base/errors.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import { stat } from "../disk/reading.ts";
import type { Bytes } from "../disk/stored_bytes.ts";
import type { Policy } from "../policy/policy.ts";
import { affects, overlap } from "./scope.ts";
import { changedPaths, type Content } from "./steps/steps.ts";
import type { Change, ChangeHeader } from "./store/changes.ts";
import type { Store } from "./store/store.ts";
import type { TrashEntry } from "./store/trash.ts";

/** A change to undo or redo. `latest` is the record whose steps are to be reversed. */
export interface Reversible {
  change: Change;
  latest: Change;
}

/** The `backup_id` of a change. */
export function backupId(change: number): string {
  return `b${change}`;
}

export function isBackupId(text: string): boolean {
  return /^b\d{1,15}$/.test(text);
}

/** One server's view of the log: only changes wholly inside its roots and readable under its rules. */
export class History {
  readonly #reversalOf = new Map<number, number | undefined>();

  constructor(readonly store: Store, private readonly policy: Policy, private readonly serverId: string) {}

  read(content: Content): Uint8Array {
    return this.store.contents.read(content);
  }

  /** For a content of any size. */
  open(content: Content): Bytes {
    return this.store.contents.open(content);
  }

  /** Undefined for the bytes of an append in format 1, which kept none. */
  readIfKept(content: Content): Uint8Array | undefined {
    return this.store.contents.has(content.hash) ? this.read(content) : undefined;
  }

  /** The change that took this one back, unless that was taken back in turn. */
  takenBackBy(id: number): number | undefined {
    if (!this.#reversalOf.has(id)) {
      const reversals = this.store.changes.reversalsOf(id);
      const lastRedo = reversals.findLast(({ kind, target }) => kind === "redo" && target === id)?.id ?? 0;
      const reversal = reversals.findLast((it) => it.id > lastRedo && this.takenBackBy(it.id) === undefined);
      this.#reversalOf.set(id, reversal?.id);
    }
    return this.#reversalOf.get(id);
  }

  /** Those of `changes` that do not cancel out, as a change and its undo do. Each once, oldest first. */
  netChanges(changes: readonly Change[]): Change[] {
    const ids = new Set(changes.map(({ id }) => id));
    const cancelled = new Set(changes.flatMap(({ id }) => {
      const reversal = this.takenBackBy(id);
      return reversal !== undefined && ids.has(reversal) ? [id, reversal] : [];
    }));
    return [...new Set(changes)].filter(({ id, target }) => !cancelled.has(id) && !ids.has(target ?? 0))
      .sort((a, b) => a.id - b.id);
  }

  /** Whether a change lies wholly in the roots, and only a rule keeps it from being seen. */
  isHiddenByRule({ id }: ChangeHeader): boolean {
    const paths = this.store.changes.steps(id).flatMap(changedPaths);
    return paths.every((path) => this.policy.rootOf(path)) && !paths.every((path) => this.canRead(path));
  }

  /** With `file`, only the changes to it, to something in it, or to a folder that holds it. */
  *newestFirst(file?: AllowedPath): Generator<Change> {
    for (const header of this.candidates(file)) {
      const change = this.ifVisible(header);
      if (change && (!file || this.touches(change, file))) yield change;
    }
  }

  /** Newest first: the changes that `newestFirst` has, and some that it leaves out. Their steps are not read. */
  candidates(file?: AllowedPath): IteratorObject<ChangeHeader> {
    const { changes } = this.store;
    return file ? changes.newestFirstAt(file.real) : changes.newestFirst(this.policy.roots.map((root) => root.real));
  }

  /** About how many changes `newestFirst` has, by the store's own count. */
  estimateCount(file?: AllowedPath): number {
    const { changes } = this.store;
    return file ? changes.countAt(file.real) : changes.count(this.policy.roots.map((root) => root.real));
  }

  /** About how many changes `undoable` has. It counts undos, and what they took back, as well. */
  estimateUndoable(file?: AllowedPath): number {
    return !file && this.#hasOwnChanges() ? this.store.changes.countOfRun(this.serverId) : this.estimateCount(file);
  }

  ifVisible(header: ChangeHeader): Change | undefined {
    const steps = this.store.changes.steps(header.id);
    const paths = steps.length > 0 ? steps.flatMap(changedPaths) : [header.scope];
    return paths.every((path) => this.canRead(path)) ? { ...header, steps } : undefined;
  }

  canRead(real: string): boolean {
    // Its kind is no longer known. Checked as a folder, it meets the rules for both kinds.
    const path = this.policy.at(real, true);
    return path !== undefined && this.policy.permits(path, "read");
  }

  /** Each ordinary change, newest first, with the newest record of it: itself, an undo or a redo. */
  *withLatest(file?: AllowedPath): Generator<Reversible> {
    const latest = new Map<number, Change>();
    for (const change of this.newestFirst(file)) {
      if (change.target === null) yield { change, latest: latest.get(change.id) ?? change };
      else if (!latest.has(change.target)) latest.set(change.target, change);
    }
  }

  /** What undo would take, in order. A server that has made changes takes only its own, unless given a file. */
  *undoable(file?: AllowedPath): Generator<Reversible> {
    const ownOnly = !file && this.#hasOwnChanges();
    const oldest = ownOnly ? this.store.changes.firstOfRun(this.serverId)! : 0;
    for (const entry of this.withLatest(file)) {
      const { change, latest } = entry;
      if (change.id < oldest) return;
      if (change.kind === "ordinary" && latest.kind !== "undo" && (!ownOnly || change.server === this.serverId)) {
        yield entry;
      }
    }
  }

  /** What redo would take, in order: the last change undone, back to the newest ordinary change. */
  redoable(file?: AllowedPath): Reversible[] {
    const ownOnly = !file && this.#hasOwnChanges();
    const counts = (change: Change): boolean => !ownOnly || change.server === this.serverId;
    const latest = new Map<number, Change>();
    for (const change of this.newestFirst(file)) {
      if (change.kind === "ordinary" && counts(change)) break;
      if (change.target !== null && !latest.has(change.target)) latest.set(change.target, change);
    }
    return [...latest].flatMap(([target, undo]) => {
      const change = undo.kind === "undo" && counts(undo) ? this.#byId(target) : undefined;
      return change ? [{ change, latest: undo }] : [];
    });
  }

  /** NOT_FOUND alike for a change that never was, was pruned, or is not ours to see. */
  find(backup_id: string): Change {
    const change = isBackupId(backup_id) ? this.#byId(Number(backup_id.slice(1))) : undefined;
    if (change) return change;
    throw new ToolError(
      "NOT_FOUND",
      `No change has the id ${backup_id.slice(0, 40)}.`,
      "Copy a backup_id from backup list.",
      { next: [{ action: "list" }] },
    );
  }

  /** The changes after the one with id `start`, oldest first. */
  since(start: number): Change[] {
    const changes: Change[] = [];
    for (const change of this.newestFirst()) {
      if (change.id <= start) break;
      if (change.kind !== "recovery") changes.push(change);
    }
    return changes.reverse();
  }

  /** Whether a change after `start` touched our roots and is not ours to see. */
  hasUnseenSince(start: number): boolean {
    for (const header of this.store.changes.newestFirst(this.policy.roots.map((root) => root.real))) {
      if (header.id <= start) break;
      const paths = this.ifVisible(header) ? [] : this.store.changes.steps(header.id).flatMap(changedPaths);
      if (paths.some((path) => this.policy.rootOf(path))) return true;
    }
    return false;
  }

  /** Newest first. */
  trash(olderThan = Infinity): TrashEntry[] {
    const { trash } = this.store;
    return trash.olderThan(olderThan).filter((entry) => this.canRead(entry.path) && stat(trash.location(entry.id)));
  }

  #byId(id: number): Change | undefined {
    const header = this.store.changes.header(id);
    return header && this.ifVisible(header);
  }

  #hasOwnChanges(): boolean {
    const first = this.store.changes.firstOfRun(this.serverId) ?? Infinity;
    for (const header of this.store.changes.newestFirst(this.policy.roots.map((root) => root.real))) {
      if (header.id < first) break;
      if (header.server === this.serverId && header.kind === "ordinary") return true;
    }
    return false;
  }

  touches({ steps, scope }: Change, file: AllowedPath): boolean {
    const { machine } = this.policy;
    return steps.length > 0
      ? steps.some((step) => affects(step, file.real, machine))
      : overlap(scope, file.real, machine);
  }
}
