// Undo, redo, revert, restore and rollback. Each selects events of a span, and `TakeBack` plans their reversal.
import { type NextStep, ToolError } from "../base/errors.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import { backupId } from "../journal/history.ts";
import type { Plan } from "../journal/plan/plan.ts";
import { affects } from "../journal/scope.ts";
import { type Step } from "../journal/steps/steps.ts";
import type { Change } from "../journal/store/changes.ts";
import { isInside } from "../policy/paths.ts";
import { type Conflict, conflictError, isLoss } from "./conflicts.ts";
import { Present, type Sources } from "./present.ts";
import { changesBytes, rewindAll } from "./rewind.ts";
import { type Entry, relocates, type Span, type StepEvent } from "./span.ts";
import { type OldVersion, TakeBack } from "./take_back.ts";

const FORCE_HINT = "force: true goes ahead, and keeps what it replaces in history or the trash.";
const REVERT_HINT = 'action: "revert" takes back just the agent\'s lines and keeps the rest.';
const NOTHING_LEFT = {
  undo: "backup list shows the history. A server undoes another's change only when given its file_path.",
  redo: "A new change ends redo. restore brings back the files of any change in backup list.",
};

export interface Options {
  /** Only this file or folder. */
  file?: AllowedPath;
  /** Go ahead over conflicts. What that replaces goes into history or the trash. */
  force: boolean;
}

/** A summary of a planned reversal. */
export interface Reversal {
  /** The ids of the changes that were asked for. */
  changes: string[];
  /** The ids of the other changes that it takes back, wholly or in part. */
  alsoUndone: string[];
  /** Files in which later changes or outside edits stay. */
  merged: string[];
  /** What `force` overrode, or had to leave. */
  forced: Conflict[];
  keptFolders: string[];
}

/** Undoes the newest change that is not undone, or redoes the last one undone. */
export async function undoOrRedo(
  plan: Plan,
  kind: "undo" | "redo",
  options: Options,
  sources: Sources,
): Promise<Reversal> {
  const { history } = sources;
  const [next] = kind === "undo" ? history.undoable(options.file) : history.redoable(options.file);
  if (!next) {
    throw new ToolError("NOT_FOUND", `There is nothing to ${kind}.`, NOTHING_LEFT[kind], {
      next: [{ action: "list" }],
    });
  }
  plan.reverses = { kind, change: next.change.id };
  const reversal = await revert(plan, [next.latest], { force: options.force }, sources);
  return { ...reversal, changes: [backupId(next.change.id)] };
}

/** Takes back just these changes' own lines, files and moves. */
export async function revert(plan: Plan, changes: Change[], options: Options, sources: Sources): Promise<Reversal> {
  const { history } = sources;
  const first = changes.reduce((lowest, { id }) => Math.min(lowest, id), Infinity);
  const { span } = new Present(withLater(changes, history.since(first)), sources);
  const asked = new Set(changes);
  const concerns = options.file ? fileFilter(span, options.file, sources) : () => true;
  const events = span.entries.flatMap((entry) =>
    entry.events.filter((it) => asked.has(it.change) && concerns(entry, it))
  );
  if (options.file && events.length === 0 && changes.length > 0) throw notChanged(changes, options.file);
  const selected = new Set(events);
  const takeBack = new TakeBack(plan, span, history, { isSelected: (event) => selected.has(event), merge: true });
  await takeBack.run();
  const { conflicts } = takeBack;
  if (conflicts.length > 0 && !options.force) {
    const later = [...new Set(conflicts.filter((it) => it.by !== "outside" && !isLoss(it)).map(({ by }) => by))];
    const advice = later.length > 0 ? `Revert ${later[0]} first, or look` : "Look";
    const next = later.slice(0, 1).map((backup_id): NextStep => ({ action: "revert", backup_id }));
    throw conflictError(conflicts, `${advice} with backup compare. ${FORCE_HINT}`, [...next, { force: true }]);
  }
  const overridden = conflicts.filter((it) => it.by !== "outside" && !isLoss(it)).map(({ by }) => by);
  return finish(takeBack, changes, [...new Set(overridden)]);
}

/** Puts the files of a change back as they were before it. Later changes to them go too. */
export async function restore(plan: Plan, change: Change, options: Options, sources: Sources): Promise<Reversal> {
  const { history } = sources;
  const present = new Present([change, ...history.since(change.id)], sources);
  const { span } = present;
  const steps = new Set(stepsOn(change, options.file, sources));
  const own = span.entries.filter(({ events }) => events.some(({ step }) => steps.has(step)));
  // A file that a later change took elsewhere stays there, and its old bytes come back under the old name.
  const hasLeft = (entry: Entry): boolean =>
    !entry.events.some((event) => event.change === change && event.from && relocates(event)) &&
    span.pathOf(entry) !== span.pathOf(entry, change.steps.length);
  const stayed = new Set(own.filter((entry) => !hasLeft(entry)));
  const isInOwnCopy = (entry: Entry): boolean =>
    !!entry.home &&
    span.withAncestors(entry.home.folder).some((it) => stayed.has(it) && it.events[0].step.op === "copy");
  const events = span.entries.filter((entry) => stayed.has(entry) || isInOwnCopy(entry)).flatMap(({ events }) =>
    events
  );
  const selected = new Set(events);
  const isSelected = (event: StepEvent): boolean => selected.has(event);
  const takeBack = new TakeBack(plan, span, history, { isSelected, merge: false, keepsPaths: true });
  const left = own.filter((entry) => !stayed.has(entry) && entry.events.some(changesBytes));
  await takeBack.run(left.flatMap((entry) => oldVersion(entry, present) ?? []));
  refuseUnlessForced(takeBack.conflicts, options, { action: "revert", backup_id: backupId(change.id) });
  const along = [...events, ...takeBack.displaced].map((event) => event.change).filter((other) => other !== change);
  return finish(takeBack, [change], idsOf(history.netChanges(along)));
}

function oldVersion(entry: Entry, present: Present): OldVersion | undefined {
  const real = present.span.pathOf(entry, 0);
  const draft = present.draft(entry);
  rewindAll(draft, entry.events);
  if (!draft.fitsInMemory) {
    const message = "A file of this change has been moved or deleted since, and is too large to copy back.";
    throw new ToolError("TOO_LARGE", message, 'Take back the later change first, with action: "revert".');
  }
  const found = present.locate(entry);
  if (!real || !draft.exists) return undefined;
  const wasDeletedOutside = !found && present.span.pathOf(entry) !== undefined;
  return { real, bytes: draft.bytes(), mode: found && present.view.mode(found), wasDeletedOutside };
}

/** Puts every file back as it was at a checkpoint. `changes` are all that followed it. */
export async function rollback(
  plan: Plan,
  { name, changes }: { name: string; changes: Change[] },
  options: Options,
  sources: Sources,
): Promise<Reversal> {
  const { span } = new Present(changes, sources);
  const takeBack = new TakeBack(plan, span, sources.history, { isSelected: () => true, merge: false });
  await takeBack.run();
  const losses = takeBack.conflicts.filter(isLoss);
  if (losses.length > 0) {
    const hint = 'A rollback is whole or not at all. action: "revert" with force: true takes back the rest.';
    throw conflictError(losses, hint, [{ action: "revert", name, force: true }]);
  }
  refuseUnlessForced(takeBack.conflicts, options, { action: "revert", name });
  return finish(takeBack, [], idsOf(sources.history.netChanges(changes)));
}

function refuseUnlessForced(conflicts: Conflict[], { force }: Options, asRevert: NextStep): void {
  if (conflicts.length === 0 || force) return;
  throw conflictError(conflicts, `${REVERT_HINT} ${FORCE_HINT}`, [asRevert, { force: true }]);
}

/** Records which changes the plan takes back in full, and sums it up. */
function finish(takeBack: TakeBack, asked: Change[], alsoUndone: string[]): Reversal {
  const { span, plan, merged, keptFolders, conflicts, isSelected } = takeBack;
  const changes = idsOf(asked);
  const named = new Set([...changes, ...alsoUndone]);
  const staying = new Set(
    span.entries.flatMap(({ events }) => events.filter((it) => !isSelected(it)).map((it) => it.change)),
  );
  plan.takesBack = span.changes.filter((it) => named.has(backupId(it.id)) && !staying.has(it)).map(({ id }) => id);
  return { changes, alsoUndone, merged, forced: conflicts, keptFolders };
}

function idsOf(changes: Change[]): string[] {
  return changes.map(({ id }) => backupId(id));
}

/** Oldest first, with `changes` themselves in place of their copies in `later`. */
function withLater(changes: Change[], later: Change[]): Change[] {
  return [...new Map([...later, ...changes].map((change) => [change.id, change])).values()].sort((a, b) => a.id - b.id);
}

/** A file is known by the name that it had in the change, and by its name now. */
function fileFilter(span: Span, file: AllowedPath, sources: Sources): (entry: Entry, event: StepEvent) => boolean {
  return (entry, { step }) => {
    const now = span.pathOf(entry);
    return affects(step, file.real, sources.policy.machine) ||
      (now !== undefined && isInside(file.real, now, sources.policy.machine));
  };
}

/** A change's steps, or those of them that concern `file`. */
export function stepsOn(change: Change, file: AllowedPath | undefined, sources: Sources): Step[] {
  if (!file) return change.steps;
  const steps = change.steps.filter((step) => affects(step, file.real, sources.policy.machine));
  if (steps.length > 0) return steps;
  throw notChanged([change], file);
}

function notChanged(changes: Change[], file: AllowedPath): ToolError {
  if (changes.length > 1) {
    const next: NextStep[] = [{ action: "list" }];
    return new ToolError("NOT_FOUND", `None of these changes touched ${file.shown}.`, "See backup list.", { next });
  }
  const backup_id = backupId(changes[0].id);
  return new ToolError("NOT_FOUND", `${backup_id} did not change ${file.shown}.`, "backup info lists its files.", {
    next: [{ action: "info", backup_id }],
  });
}
