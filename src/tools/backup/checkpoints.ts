import { requireWritableServer } from "../../policy/refusals.ts";
import type { ToolContext, ToolResult } from "../../toolkit/tool.ts";
import type { BackupArgs } from "./input.ts";

export async function checkpoint(
  { name = "checkpoint", dry_run }: BackupArgs,
  context: ToolContext,
): Promise<ToolResult> {
  const { policy, journal, settings } = context;
  requireWritableServer(settings);
  const roots = policy.roots.map((root) => root.real);
  const wasInUse = await journal.locked(async ({ checkpoints }) => {
    const isKnown = checkpoints.of(roots[0]).some((known) => known.name === name);
    if (!dry_run) await checkpoints.mark(roots, name);
    return isKnown;
  }, context.job);
  const note = wasInUse ? "It takes the place of the earlier checkpoint of that name." : undefined;
  const done = dry_run ? "would be marked" : "is marked";
  return {
    text: [`Checkpoint "${name}" ${done}: changes shows what follows it, and rollback undoes that.`, note].join(" ")
      .trim(),
    data: { status: dry_run ? "simulated" : "applied", name, note },
  };
}
