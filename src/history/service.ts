import { type NextStep, ToolError } from "../base/errors.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import { backupId, isBackupId } from "../journal/history.ts";
import type { Plan } from "../journal/plan/plan.ts";
import type { Change } from "../journal/store/changes.ts";
import type { Checkpoint } from "../journal/store/checkpoints.ts";
import type { TrashEntry } from "../journal/store/trash.ts";
import { isInside } from "../policy/paths.ts";
import { noRoots } from "../policy/refusals.ts";
import { diffOf, type FileDiff } from "./diff.ts";
import * as goBack from "./go_back.ts";
import { type Patch, patchOf } from "./patch.ts";
import type { Sources } from "./present.ts";
import * as timeline from "./timeline.ts";
import { restoreFromTrash, type TrashItem, trashItem } from "./trash.ts";

const CHECKPOINTS_NAMED = 20;

/** A `path` is as a caller spells it. */
export interface ListRequest extends Omit<timeline.TimelineFilter, "file" | "after"> {
  path?: string;
  /** A change's id, which is included, or a checkpoint's name. */
  from?: string;
}

/** With none of `change`, `checkpoint` and `from`, it is the newest client's run. */
export interface DiffRequest {
  /** One change, by its id. */
  change?: string;
  /** With `change`: its files from before it to now. */
  toNow?: boolean;
  /** All since this checkpoint. */
  checkpoint?: string;
  /** All since a checkpoint, or from a change on. */
  from?: string;
  path?: string;
  /** List each file of a folder that was moved, copied or deleted. */
  everyFile?: boolean;
}

export interface Diff {
  files: FileDiff[];
  /** The id of the first change that it covers. */
  first?: string;
  changeCount: number;
  /** Some changes of the span have been pruned, or cannot be seen from here. */
  isIncomplete: boolean;
}

export interface ChangeDetails extends timeline.ChangeSummary {
  /** False if a permanent delete or a purged trash entry is in the way. */
  canBeTakenBack: boolean;
}

export interface ReversalRequest {
  path?: string;
  force?: boolean;
}

/** The history of one server's roots. Its queries change nothing. Its reversals fill a plan, which the caller commits. */
export class HistoryService {
  private constructor(readonly sources: Sources) {}

  /** To plan a reversal, open it inside the planner, so that it sees the history under the lock. */
  static async open({ policy, journal, job }: Omit<Sources, "history">): Promise<HistoryService> {
    if (policy.roots.length === 0) throw noRoots();
    return new HistoryService({ policy, journal, job, history: await journal.history() });
  }

  async list({ path, from, ...filter }: ListRequest): Promise<timeline.Timeline> {
    const after = from === undefined ? undefined : this.#pointOf(from).after;
    return await timeline.timeline({ ...filter, after, file: await this.fileAt(path) }, this.sources);
  }

  interruptions(): timeline.Interruptions {
    return timeline.interruptions(this.sources);
  }

  describe({ id }: { id: string }): ChangeDetails {
    const { history } = this.sources;
    const change = history.find(id);
    const inTrash = new Set(history.trash().map((entry) => entry.id));
    const isLost = change.steps.some((step) => step.op === "erase" || (step.op === "trash" && !inTrash.has(step.id)));
    return { ...timeline.summarize(change, this.sources), canBeTakenBack: !isLost };
  }

  async diff(request: DiffRequest): Promise<Diff> {
    const { history } = this.sources;
    const { change: id, toNow, everyFile } = request;
    const file = await this.fileAt(request.path);
    if (id !== undefined) {
      const change = history.find(id);
      const steps = goBack.stepsOn(change, file, this.sources);
      const changes = [toNow ? { ...change, steps } : change, ...history.since(change.id)];
      const options = toNow ? { extent: "now" as const } : { extent: "first" as const, under: file?.real };
      const files = await diffOf(changes, { ...options, everyFile }, this.sources);
      return { files, first: id, changeCount: 1, isIncomplete: false };
    }
    const { after, isBroken } = request.checkpoint !== undefined
      ? pointAt(this.checkpoint({ name: request.checkpoint }))
      : request.from !== undefined
      ? this.#pointOf(request.from)
      : this.#startOfNewestRun();
    const changes = history.since(after);
    return {
      files: await diffOf(changes, { extent: "all", under: file?.real, everyFile }, this.sources),
      first: changes[0] && backupId(changes[0].id),
      changeCount: changes.length,
      isIncomplete: isBroken || history.hasUnseenSince(after),
    };
  }

  async patch(request: DiffRequest): Promise<Omit<Diff, "files"> & Patch> {
    const diff = await this.diff({ ...request, everyFile: true });
    return { ...diff, ...await patchOf(diff.files, this.sources.job) };
  }

  async trash(
    { path, offset = 0, limit = Infinity }: { path?: string; offset?: number; limit?: number },
  ): Promise<{ items: TrashItem[]; total: number }> {
    const all = await this.trashUnder(path);
    return {
      items: all.slice(offset, offset + limit).map((entry) => trashItem(entry, this.sources)),
      total: all.length,
    };
  }

  /** The entries that came from `path` or from below it, newest first. */
  async trashUnder(path: string | undefined): Promise<TrashEntry[]> {
    const { history, policy } = this.sources;
    const folder = await this.fileAt(path);
    return history.trash().filter((entry) => !folder || isInside(folder.real, entry.path, policy.machine));
  }

  /** Without a name, the newest. */
  checkpoint({ name }: { name?: string }): Checkpoint {
    const all = this.#checkpoints();
    const found = all.find((known) => name === undefined || known.name === name);
    if (found) return found;
    const hint = all.length > 0
      ? `The newest are: ${all.slice(0, CHECKPOINTS_NAMED).map((known) => known.name).join(", ")}.`
      : 'Mark one with action: "checkpoint".';
    const message = `This workspace has no checkpoint${name === undefined ? "" : ` named "${name}"`}.`;
    throw new ToolError("NOT_FOUND", message, hint, { next: [{ action: "list" }] });
  }

  async undo(plan: Plan, request: ReversalRequest): Promise<goBack.Reversal> {
    return await goBack.undoOrRedo(plan, "undo", await this.#options(request), this.sources);
  }

  async redo(plan: Plan, request: ReversalRequest): Promise<goBack.Reversal> {
    return await goBack.undoOrRedo(plan, "redo", await this.#options(request), this.sources);
  }

  /** Takes back the changes with these ids, and all that followed the checkpoint. */
  async revert(
    plan: Plan,
    request: ReversalRequest & { ids?: string[]; checkpoint?: string },
  ): Promise<goBack.Reversal> {
    const { ids = [], checkpoint } = request;
    const since = checkpoint === undefined ? [] : this.#allSince(checkpoint);
    const named = [...new Set(ids)].map((id) => this.sources.history.find(id));
    const changes = [...since.filter(({ id }) => !named.some((change) => change.id === id)), ...named];
    return await goBack.revert(plan, changes, await this.#options(request), this.sources);
  }

  async restore(plan: Plan, request: ReversalRequest & { id: string }): Promise<goBack.Reversal> {
    const change = this.sources.history.find(request.id);
    return await goBack.restore(plan, change, await this.#options(request), this.sources);
  }

  async rollback(
    plan: Plan,
    { checkpoint, force = false }: { checkpoint: string; force?: boolean },
  ): Promise<goBack.Reversal> {
    const changes = this.#allSince(checkpoint);
    return await goBack.rollback(plan, { name: checkpoint, changes }, { force }, this.sources);
  }

  /** Resolves to true if only a part was copied out, so that the entry is still in the trash. */
  restoreTrash(plan: Plan, { id, path }: { id: string; path?: string }): Promise<boolean> {
    return restoreFromTrash(plan, { id, file: path }, this.sources);
  }

  /** A path from a caller. It names a link itself only where history knows the link. */
  async fileAt(path: string | undefined): Promise<AllowedPath | undefined> {
    if (path === undefined) return undefined;
    const { policy, history, journal, job } = this.sources;
    const itself = await policy.resolve(path, "read", { follow: false });
    const isItself = journal.view(job).kind(itself) !== "link" || !history.newestFirst(itself).next().done;
    return isItself ? itself : await policy.resolve(path, "read");
  }

  async #options({ path, force = false }: ReversalRequest): Promise<goBack.Options> {
    return { file: await this.fileAt(path), force };
  }

  #checkpoints(): Checkpoint[] {
    return this.sources.history.store.checkpoints.of(this.sources.policy.roots[0].real);
  }

  #allSince(name: string): Change[] {
    const { history } = this.sources;
    const { after_change, broken } = this.checkpoint({ name });
    if (!broken && !history.hasUnseenSince(after_change)) return history.since(after_change);
    const why = broken ? "have been pruned from the history" : "are beyond this server's roots or rules";
    const next: NextStep[] = [{ action: "list" }];
    const hint = "Go back one change at a time with revert, undo_last or restore.";
    throw new ToolError("CONFLICT", `Some changes since "${name}" ${why}.`, hint, { next });
  }

  /** A checkpoint wins over a change of the same name. */
  #pointOf(from: string): Point {
    const isChange = isBackupId(from) && !this.#checkpoints().some(({ name }) => name === from);
    if (!isChange) return pointAt(this.checkpoint({ name: from }));
    return { after: this.sources.history.find(from).id - 1, isBroken: false };
  }

  /** A command such as `undo` is a run of its own, so a reversal does not count as the newest run. */
  #startOfNewestRun(): Point {
    const { history } = this.sources;
    const newest = history.newestFirst().find(({ operation, kind }) =>
      kind === "ordinary" && !/^backup /.test(operation)
    );
    return { after: newest ? history.store.changes.firstOfRun(newest.server)! - 1 : 0, isBroken: false };
  }
}

/** A point in the history: the id of the last change before it. */
interface Point {
  after: number;
  isBroken: boolean;
}

function pointAt({ after_change, broken }: Checkpoint): Point {
  return { after: after_change, isBroken: broken === 1 };
}
