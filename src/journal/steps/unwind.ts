// Unwinds a change that failed or whose process died: reverts its steps, and keeps what others have done since.
import { ToolError } from "../../base/errors.ts";
import { bestEffort } from "../../base/log.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { removeTree } from "../../disk/changing/folders.ts";
import { list, stat } from "../../disk/reading.ts";
import { TEMP_PREFIX } from "../../policy/rules.ts";
import { Job } from "../../threads/job.ts";
import { PathSet } from "../path_set.ts";
import type { Unfinished } from "../store/changes.ts";
import type { UnwindReport } from "../store/recoveries.ts";
import type { Intent } from "./intent.ts";
import { type Reverted, unpark } from "./kinds/kind.ts";
import { stepKind } from "./kinds/table.ts";
import type { PlacedStep } from "./layout.ts";
import { UNWOUND } from "./markers.ts";
import { changedPaths, type Step } from "./steps.ts";

const REWRITING: readonly Step["op"][] = ["write", "append", "truncate", "copy"];
const WORST_FIRST = ["failed", "left", "put back"];

export interface UnwindResult extends UnwindReport {
  /** The first error behind `failed`. */
  obstacle?: unknown;
}

interface UnwindOptions {
  /** The number of steps that may have run. Without it, the markers tell. */
  begun?: number;
  /** A step that stopped before it wrote. */
  refused?: number;
  /** Set for a recovery, whose report is saved because no caller is there to get it. */
  interrupted?: Unfinished;
}

/** Never rejects. The record of the change is removed, unless a step has `failed` and is to be tried again. */
export function unwind(intent: Intent, options: UnwindOptions): Promise<UnwindResult> {
  return new Unwinder(intent, options).run();
}

class Unwinder {
  readonly #job = new Job();
  readonly #outcomes = new Map<number, Reverted | "failed">();
  /** Paths that now belong to someone else. A step that touches one is not reverted. */
  readonly #theirs: PathSet;
  /** Paths of failed steps. An earlier step that touches one waits for them. */
  readonly #blocked: PathSet;
  #obstacle: unknown;

  constructor(private readonly intent: Intent, private readonly options: UnwindOptions) {
    this.#theirs = new PathSet(intent.context.policy.machine);
    this.#blocked = new PathSet(intent.context.policy.machine);
  }

  async run(): Promise<UnwindResult> {
    const { placed, markers } = this.intent;
    const isRetry = markers.stage === UNWOUND;
    const begun = this.options.begun ?? placed.findLastIndex(({ stage }) => stage <= markers.stage) + 1;
    const due = [...placed.keys()].filter((index) => index < begun || markers.has("pending", index)).reverse();
    let isDurable = false;
    try {
      await this.#findOthersWork(due);
      for (const index of due) await this.#revertAndRecord(index);
      this.intent.syncFolders();
      isDurable = true;
    } catch (error) {
      this.#obstacle ??= error;
      for (const index of due) if (!this.#outcomes.has(index)) this.#outcomes.set(index, "failed");
    }
    const report = { putBack: this.#paths("put back"), left: this.#paths("left"), failed: this.#paths("failed") };
    const isWorthReporting = report.putBack.length + report.left.length > 0 || (!isRetry && report.failed.length > 0);
    if (isDurable) await bestEffort("record a rollback", () => this.#finish(report, isWorthReporting));
    return { ...report, obstacle: this.#obstacle };
  }

  async #revertAndRecord(index: number): Promise<void> {
    const { intent } = this;
    const { step, stage } = intent.placed[index];
    await intent.enterStage(Math.min(stage, intent.markers.stage));
    const paths = changedPaths(step);
    const outcome = this.#blocked.overlaps(paths) ? "failed" : await this.#revert(index).catch((error) => {
      // CONFLICT: a save came just before the rename, or a link has taken a folder's place.
      if (error instanceof ToolError && error.code === "CONFLICT") return "left" as const;
      this.#obstacle ??= error;
      return "failed" as const;
    });
    this.#outcomes.set(index, outcome === "left" && index === this.options.refused ? "untouched" : outcome);
    if (outcome === "left") this.#theirs.add(paths);
    if (outcome === "failed") {
      this.#blocked.add(paths);
      intent.markers.set("pending", index);
    } else if (intent.markers.has("pending", index)) {
      intent.syncFolders();
      await intent.markers.clear("pending", index);
    }
    await this.#job.yieldIfDue();
  }

  async #revert(index: number): Promise<Reverted> {
    const { intent } = this;
    const { step } = intent.placed[index];
    const paths = intent.pathsOf(intent.placed[index]);
    const { source, target, temp, parked } = paths;
    // A full disk has no room for a second copy, but the file still has its own.
    const run = { ...intent.runOf(index), job: this.#job, alsoInPlace: () => true };
    if (step.op !== "mkdir" && this.#theirs.overlaps(changedPaths(step))) {
      // The step is not reverted, but what it had parked still comes out, so that nothing is lost.
      if (source && temp && step.op === "respell") await unpark(temp, source, run);
      if (source && parked) await unpark(parked, source, run);
      if (temp) await removeTree(temp);
      return "left";
    }
    // Format 1 had no marker, and wrote in place where a file has other links.
    const mayBeTorn = intent.markers.has("torn", index) ||
      (intent.record.format === 1 && step.op === "write" && (stat(target!)?.links ?? 1) > 1);
    return await stepKind(step).revert(step, paths, { ...run, mayBeTorn });
  }

  /** Finds what a step's own check could not see: later changes, and edits inside what was moved. */
  async #findOthersWork(due: number[]): Promise<void> {
    const { store, placed, markers, record } = this.intent;
    if (this.options.interrupted) {
      for (const { id } of store.changes.newestFirst([this.options.interrupted.scope])) {
        if (id <= record.change) break;
        this.#theirs.add(store.changes.steps(id).filter(({ op }) => op !== "mkdir").flatMap(changedPaths));
      }
    }
    const moves = due.map((index) => placed[index]).filter(({ step }) => step.op === "move" || step.op === "untrash");
    if (moves.length === 0) return;
    const since = markers.stageBegan ?? record.time;
    // We wrote these ourselves since then. Their own steps tell whether anyone else has.
    const ours = new PathSet(this.intent.context.policy.machine);
    const isWriting = ({ step, stage }: PlacedStep): boolean => stage === markers.stage && REWRITING.includes(step.op);
    ours.add(placed.filter(isWriting).map(({ step }) => step.path));
    for (const { target } of moves) {
      const top = this.intent.context.policy.at(target!);
      if (top) this.#theirs.add((await this.#filesChangedSince(top, since)).filter((path) => !ours.overlaps([path])));
    }
  }

  async #filesChangedSince(top: AllowedPath, since: number): Promise<string[]> {
    const { policy } = this.intent.context;
    const changed: string[] = [];
    for (const pending = [top]; pending.length > 0;) {
      await this.#job.yieldIfDue();
      const path = pending.pop()!;
      const info = stat(path);
      const modified = info?.modified?.getTime() ?? 0;
      if (info?.kind === "file" && modified > since && modified <= Date.now()) changed.push(path.real);
      if (info?.kind !== "dir" || (info.mode & 0o500) !== 0o500) continue;
      for (const { name } of list(path)) {
        if (!name.startsWith(TEMP_PREFIX)) pending.push(policy.child(path, name, false));
      }
    }
    return changed;
  }

  /** The old contents of files that were left stay in history, so that `revert` can still take the agent's lines out. */
  async #finish(report: UnwindReport, isWorthReporting: boolean): Promise<void> {
    const { store, markers, record } = this.intent;
    const { interrupted } = this.options;
    const isOver = report.failed.length === 0;
    const left = record.steps.filter((step, index) => step.op === "write" && this.#outcomes.get(index) === "left");
    try {
      await store.database.transaction(() => {
        store.trash.reconcile(record.steps);
        if (interrupted && isWorthReporting) {
          store.recoveries.add(interrupted.scope, { time: Date.now(), operation: interrupted.operation, ...report });
        }
        if (!isOver) return;
        if (left.length > 0) store.changes.keepAsRecovery(record.change, left);
        else store.changes.forget([record.change]);
      });
    } catch (error) {
      // The record stays for now, and must not be replayed.
      await markers.moveTo(UNWOUND);
      throw error;
    }
    if (!isOver) return await markers.moveTo(UNWOUND);
    await markers.removeAll();
    await store.contents.sweep();
  }

  /** A path counts under the worst outcome of its steps. */
  #paths(outcome: Reverted | "failed"): string[] {
    const pathsWith = (wanted: string[]): string[] =>
      this.intent.record.steps.filter((_, index) => wanted.includes(this.#outcomes.get(index) ?? "")).flatMap(
        changedPaths,
      );
    const worse = new Set(pathsWith(WORST_FIRST.slice(0, WORST_FIRST.indexOf(outcome))));
    return [...new Set(pathsWith([outcome])).difference(worse)];
  }
}
