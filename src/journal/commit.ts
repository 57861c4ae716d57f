// The one way that files change: lock, recover, plan, check, record the intent, write, verify, mark done, unlock.
import { ToolError } from "../base/errors.ts";
import { bestEffort } from "../base/log.ts";
import { touch } from "../disk/changing/files.ts";
import type { Bytes } from "../disk/stored_bytes.ts";
import { requireWritableServer } from "../policy/refusals.ts";
import type { Approval } from "../threads/core_messages.ts";
import type { Job } from "../threads/job.ts";
import * as guards from "./guards.ts";
import type { Journal } from "./journal.ts";
import { Plan } from "./plan/plan.ts";
import { Intent } from "./steps/intent.ts";
import { changedPaths, type Content, isDestructive } from "./steps/steps.ts";
import { applyIntent } from "./steps/transaction.ts";
import type { ChangeHeader } from "./store/changes.ts";
import type { Recovery } from "./store/recoveries.ts";
import { withReserve } from "./store/reserve.ts";
import { FORMAT_VERSION } from "./store/schema.ts";
import { requireRoomFor } from "./store/size_limit.ts";
import type { Store } from "./store/store.ts";

export interface ChangeRequest<Notes> {
  operation: string;
  client?: string;
  dryRun: boolean;
  /** Plans first, and locks only if there are steps. The plan is made again if what it saw has changed by then. */
  mayOnlyRead?: boolean;
  expectedHash?: string;
  job: Job;
  planner(plan: Plan): Promise<Notes>;
  /** Counts the lines that the plan changes, for the history. */
  measure(plan: Plan): Promise<Pick<ChangeHeader, "linesAdded" | "linesRemoved">>;
  /** Shows a person what the plan would do. No lock is held meanwhile. */
  ask(plan: Plan): Promise<Approval>;
}

export interface ChangeOutcome<Notes> {
  plan: Plan;
  notes: Notes;
  /** Absent for a dry run, and when there was nothing to do. */
  id?: number;
  externalChange: boolean;
  /** Interrupted changes that were rolled back, and that no result has mentioned yet. */
  recoveries?: Recovery[];
}

export async function commit<Notes>(journal: Journal, request: ChangeRequest<Notes>): Promise<ChangeOutcome<Notes>> {
  const { setup, policy } = journal;
  const token = crypto.randomUUID().slice(0, 8);
  if (request.dryRun) return await journal.inTurn(() => prepare(journal, request, token));
  const unlocked = request.mayOnlyRead ? await prepare(journal, request, token) : undefined;
  if (unlocked?.plan.list.steps.length === 0) return unlocked;
  requireWritableServer(setup.settings);

  type Attempt = ChangeOutcome<Notes> & { mustAsk?: boolean };
  const planAndApply = async (store: Store, approved?: Plan): Promise<Attempt> => {
    guards.requireBudget(setup);
    const reusable = !approved && unlocked?.plan.isCurrent() ? unlocked : undefined;
    const outcome = reusable ?? await prepare(journal, request, token).catch((error) => {
      throw approved && error instanceof ToolError && !request.job.signal?.aborted ? changedWhileAsking() : error;
    });
    const { plan, plan: { list, reverses } } = outcome;
    if (approved && approved.list.fingerprint() !== list.fingerprint()) throw changedWhileAsking();
    if (list.steps.length === 0 && !reverses) return outcome;
    journal.requireSettled(store, list.steps);
    const reach = { paths: list.steps.flatMap(changedPaths), destructive: list.steps.some(isDestructive) };
    guards.requireDisks(reach.paths, setup);
    if (!approved && guards.needsApproval(reach, policy, setup.settings)) return { ...outcome, mustAsk: true };
    const run = (): Promise<number> => apply(journal, store, plan, request, token);
    return { ...outcome, id: await (isReversal(plan) ? withReserve(journal.paths, run) : run()) };
  };
  const attempt = (approved?: Plan): Promise<Attempt> =>
    journal.locked(async (store) => {
      const outcome = await planAndApply(store, approved);
      const onlyRead = request.mayOnlyRead && outcome.id === undefined;
      if (outcome.mustAsk || onlyRead) return outcome;
      const untold = (): Promise<Recovery[]> => store.recoveries.takeUntold(journal.writableRoots);
      return { ...outcome, recoveries: await bestEffort("read the reports of recoveries", untold) };
    }, request.job);

  const first = await attempt();
  if (!first.mustAsk) return first;
  guards.requireApproved(await request.ask(first.plan));
  return await attempt(first.plan);
}

async function prepare<Notes>(
  journal: Journal,
  request: ChangeRequest<Notes>,
  token: string,
): Promise<ChangeOutcome<Notes>> {
  const { policy, setup: { settings } } = journal;
  const { job, expectedHash } = request;
  await job.yieldIfDue();
  const trashFolder = journal.paths.inStore("trash");
  const plan = new Plan({ policy, trashFolder, job, token, bak: settings.bak });
  const disk = journal.view(job);
  const notes = await request.planner(plan).catch(async (error) => {
    // A stale hash explains a failed match better than the match can.
    const isAboutFile = plan.subject && disk.kind(plan.subject) === "file";
    if (expectedHash && isAboutFile) await guards.requireHash(disk, plan.subject, expectedHash);
    throw error;
  });
  if (expectedHash) await guards.requireHash(disk, plan.subject, expectedHash);
  requireRoomFor(plan.list.steps, settings);
  const watched = !expectedHash && settings.autoOcc !== "off" && !plan.checksItsOwnHashes;
  const outside = watched ? await guards.changedOutside(plan.list.steps, disk, journal.seen) : [];
  if (outside.length > 0 && settings.autoOcc === "block") throw guards.hashRequired(outside);
  return { plan, notes, externalChange: outside.length > 0 };
}

async function apply<Notes>(
  journal: Journal,
  store: Store,
  plan: Plan,
  request: ChangeRequest<Notes>,
  token: string,
): Promise<number> {
  const { policy, paths, broker, setup } = journal;
  const { list: { steps }, reverses, job } = plan;
  const bytesOf = (content: Content): Uint8Array => plan.list.bytesOf(content);
  const open = (content: Content): Bytes => plan.list.bytesIfHeld(content) ?? store.contents.open(content);
  const record = {
    server: setup.serverId,
    client: request.client,
    operation: request.operation,
    kind: reverses?.kind ?? "ordinary" as const,
    target: reverses?.change ?? null,
    steps,
    takesBack: plan.takesBack,
    roots: policy.roots.map((root) => root.real),
    expires: store.clock.expiryAfter(setup.settings.backupMaxAge),
    ...await request.measure(plan),
  };
  const change = await store.changes.record(record, (content) => plan.list.sourceOf(content), token).catch(
    async (error) => {
      await bestEffort("remove unused contents", () => store.contents.sweep());
      throw error;
    },
  );
  const context = { policy, paths, broker, job, bytesOf, open };
  const intent = new Intent(store, context, { change, token, steps, time: Date.now(), format: FORMAT_VERSION });
  const options = { appendsMayMove: !request.expectedHash && !plan.checksItsOwnHashes, isReversal: isReversal(plan) };
  await applyIntent(intent, options);
  Atomics.add(setup.appliedChanges, 0, 1);
  journal.seen.follow(plan);
  // The change stands whatever happens from here.
  for (const path of plan.touched) await bestEffort("renew a modification time", () => touch(paths.ofStep(path.real)));
  await bestEffort("prune the history", () => journal.retention.afterChange(store, change, steps));
  return change;
}

function isReversal({ reverses, takesBack }: Plan): boolean {
  return reverses !== undefined || takesBack.length > 0;
}

function changedWhileAsking(): ToolError {
  return new ToolError(
    "CONFLICT",
    "The files changed while the user was being asked.",
    "Look at them again, then retry.",
  );
}
