// The checks between planning a change and applying it.
import { ToolError } from "../base/errors.ts";
import { isOnItsDisk } from "../disk/root_state.ts";
import { isInside } from "../policy/paths.ts";
import { rootUnavailable } from "../policy/refusals.ts";
import { LIMITS } from "../base/limits.ts";
import type { Settings } from "../base/settings.ts";
import { namedList } from "../base/wording.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import type { Policy } from "../policy/policy.ts";
import { shortHash } from "../text/hash.ts";
import type { Approval, CoreSetup } from "../threads/core_messages.ts";
import { type PlanView } from "./plan/plan_view.ts";
import type { Seen } from "./seen.ts";
import type { Step } from "./steps/steps.ts";

export function requireMayErase(settings: Settings): void {
  if (!settings.keepHistory) return;
  throw new ToolError(
    "NOT_ALLOWED",
    "This server runs with --keep-history, so it removes no history and no trash.",
    "Leave them, since both expire by themselves, or ask the user to remove them.",
  );
}

export function requireBudget({ settings, appliedChanges }: CoreSetup): void {
  if (Atomics.load(appliedChanges, 0) < (settings.mutationBudget ?? Infinity)) return;
  throw new ToolError(
    "BUDGET_EXCEEDED",
    `This server has applied the ${settings.mutationBudget} changes that --mutation-budget allows.`,
    "Tell the user what is left to do. A restart renews the budget.",
  );
}

/** Throws OCC_MISMATCH unless the file, as `view` has it, has the hash that the caller expects. Gives it whole. */
export async function requireHash(view: PlanView, path: AllowedPath | undefined, expected: string): Promise<string> {
  if (!path || (view.kind(path) ?? "file") !== "file") {
    throw new ToolError(
      "VALIDATION",
      "expected_hash is for a change to one file.",
      "Leave it out for a folder or a link.",
    );
  }
  const hash = view.kind(path) && await view.hash(path);
  if (hash && [hash, shortHash(hash)].includes(expected.trim().toLowerCase())) return hash;
  throw new ToolError(
    "OCC_MISMATCH",
    `${path.shown} ${hash ? "has changed since that hash was taken" : "does not exist"}.`,
    "Read it again, and send the change with the new content_hash.",
  );
}

/**
 * The files that `steps` change although their content is not what this server last saw. One too large to edit is not
 * checked, since appending to it or moving it must not read it.
 */
export async function changedOutside(steps: readonly Step[], disk: PlanView, seen: Seen): Promise<string[]> {
  const found: string[] = [];
  const met = new Set<string>();
  for (const step of steps) {
    const lastSeen = met.has(step.path) ? undefined : seen.hashOf(step.path);
    met.add("to" in step ? step.to : step.path).add(step.path);
    if (lastSeen === undefined || (step.op === "write" && step.role === "bak")) continue;
    const path = disk.policy.at(step.path)!;
    const now = step.op === "write"
      ? step.before?.hash
      : disk.kind(path) === "file" && disk.size(path) <= LIMITS.editedFile.value
      ? await disk.hash(path)
      : undefined;
    if (now !== undefined && now !== lastSeen) found.push(path.shown);
  }
  return found;
}

export function hashRequired(paths: string[]): ToolError {
  return new ToolError(
    "HASH_REQUIRED",
    namedList("Changed outside since this server last saw it", paths)[0],
    "Read it again, then repeat the change.",
    { offers: { expected_hash: "Send its content_hash as expected_hash." } },
  );
}

export function needsApproval(
  change: { paths: string[]; destructive: boolean },
  policy: Policy,
  settings: Settings,
): boolean {
  return settings.confirm === "writes" || (settings.confirm === "destructive" && change.destructive) ||
    change.paths.some((path) => policy.rootOf(path)?.access === "ask");
}

export function requireApproved(answer: Approval): void {
  if (answer === "denied") {
    throw new ToolError("APPROVAL_DENIED", "The user did not approve this change.", "Ask what they want instead.");
  }
  if (answer === "unavailable") {
    throw new ToolError(
      "APPROVAL_REQUIRED",
      "This change needs the user's approval, and the client has no way to ask.",
      "Ask the user to make the change, or to use a client that supports MCP elicitation.",
    );
  }
}

/** Refuses a change in a root whose disk has gone, which would land under the mount point. */
export function requireDisks(paths: string[], { roots, machine }: CoreSetup): void {
  const gone = roots.find((root) => paths.some((path) => isInside(root.real, path, machine)) && !isOnItsDisk(root));
  if (gone) throw rootUnavailable({ ...gone, problem: gone.problem ?? "it or its disk has gone" });
}
