import type { ToolContext } from "../../toolkit/tool.ts";
import type { BackupArgs, BackupResult } from "./mod.ts";

export async function checkpoint(
  { name = "checkpoint", dry_run }: BackupArgs,
  context: ToolContext,
): Promise<BackupResult> {
  const { policy, journal } = context;
  const roots = policy.roots.map((root) => root.real);
  const wasInUse = await journal.locked(async ({ checkpoints }) => {
    const isKnown = checkpoints.of(roots[0]).some((known) => known.name === name);
    if (!dry_run) await checkpoints.mark(roots, name);
    return isKnown;
  }, context.job);
  const note = wasInUse ? "It takes the place of the earlier checkpoint of that name." : undefined;
  return { status: dry_run ? "simulated" : "applied", name, note };
}

export function renderCheckpoint({ status, name, note = "" }: BackupResult): string {
  const done = status === "simulated" ? "would be marked" : "is marked";
  return `Checkpoint "${name}" ${done}: changes shows what follows it, and rollback undoes that. ${note}`.trim();
}
