// The one way that files change: lock, recover, plan, check, record the intent, write, verify, mark done, unlock.
import { ToolError } from "../errors.ts";
import type { Job } from "../job.ts";
import type { Approval } from "../messages.ts";
import { pathsOf } from "../policy/paths.ts";
import * as guards from "./guards.ts";
import type { Journal } from "./journal.ts";
import { Plan } from "./plan.ts";
import { requireRoomFor } from "./retention.ts";
import { changedPaths, type Content, isDestructive } from "./steps.ts";
import type { Store } from "./store.ts";
import { Transaction } from "./transaction.ts";

export interface ChangeRequest<Notes> {
  operation: string;
  dryRun: boolean;
  expectedHash?: string;
  job: Job;
  planner(plan: Plan): Promise<Notes>;
  /** Shows a person what the plan would do. No lock is held meanwhile. */
  ask(plan: Plan): Promise<Approval>;
}

export interface ChangeOutcome<Notes> {
  plan: Plan;
  notes: Notes;
  /** Absent for a dry run, and when there was nothing to do. */
  id?: number;
  externalChange: boolean;
}

export async function commit<Notes>(journal: Journal, request: ChangeRequest<Notes>): Promise<ChangeOutcome<Notes>> {
  const { setup, policy } = journal;
  const token = crypto.randomUUID().slice(0, 8);
  if (request.dryRun) return await journal.inTurn(() => prepare(journal, request, token));
  guards.requireWritableServer(setup.settings);

  const attempt = (approved?: Plan): Promise<ChangeOutcome<Notes> & { mustAsk?: boolean }> =>
    journal.locked(async (store) => {
      guards.requireBudget(setup);
      const outcome = await prepare(journal, request, token).catch((error) => {
        throw approved && error instanceof ToolError ? changedWhileAsking() : error;
      });
      const { list, reverses } = outcome.plan;
      if (approved && approved.list.fingerprint() !== list.fingerprint()) throw changedWhileAsking();
      if (list.steps.length === 0 && !reverses) return outcome;
      journal.requireSettled(store, list.steps);
      const reach = { paths: list.steps.flatMap(changedPaths), destructive: list.steps.some(isDestructive) };
      if (!approved && guards.needsApproval(reach, policy, setup.settings)) return { ...outcome, mustAsk: true };
      return { ...outcome, id: await apply(journal, store, outcome.plan, request.operation, token) };
    });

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
  await job.breathe();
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

async function apply(journal: Journal, store: Store, plan: Plan, operation: string, token: string): Promise<number> {
  const { policy, paths, broker, setup } = journal;
  const { list: { steps }, reverses, job } = plan;
  const server = setup.serverId;
  const bytesOf = (content: Content): Uint8Array => plan.list.bytesOf(content);
  const intent = {
    server,
    operation,
    kind: reverses?.kind ?? "ordinary" as const,
    target: reverses?.change ?? null,
    steps,
  };
  const change = await store.changes.record(intent, bytesOf, token).catch(async (error) => {
    await store.contents.removeStrayFiles();
    throw error;
  });
  const transaction = new Transaction(store, { policy, paths, broker, job, bytesOf }, { change, token, steps, server });
  await transaction.apply();
  Atomics.add(setup.appliedChanges, 0, 1);
  journal.seen.follow(steps, pathsOf(policy.machine).sep);
  // The change stands whatever happens here, and the next one prunes again.
  await journal.retention.afterChange(store, change, steps).catch(() => {});
  return change;
}

function changedWhileAsking(): ToolError {
  return new ToolError(
    "CONFLICT",
    "The files changed while the user was being asked.",
    "Look at them again, then retry.",
  );
}
