// Applies a recorded change in full, or unwinds it.
import { messageOf, ToolError } from "../../base/errors.ts";
import { bestEffort } from "../../base/log.ts";
import { namedList } from "../../base/wording.ts";
import { isDiskFull, toToolError } from "../../disk/failure.ts";
import type { Policy } from "../../policy/policy.ts";
import type { Intent } from "./intent.ts";
import { stepKind } from "./kinds/table.ts";
import { changedPaths, type Step } from "./steps.ts";
import { unwind, type UnwindResult } from "./unwind.ts";

export interface ApplyOptions {
  /** No hash was given for a file, so an append may follow what another program has appended meanwhile. */
  appendsMayMove: boolean;
  /** The change takes back another, which must work on a full disk too. */
  isReversal: boolean;
}

export async function applyIntent(intent: Intent, { appendsMayMove, isReversal }: ApplyOptions): Promise<void> {
  const { placed, context, store, record: { change, steps } } = intent;
  const loneAppends = appendsMayMove ? appendsAlone(steps) : new Set<Step>();
  const plannedLengths = appendLengths(steps);
  let begun = 0;
  let done = 0;
  let hasLeftovers = false;
  try {
    for (const [index, { step, stage }] of placed.entries()) {
      await context.job.yieldIfDue();
      context.job.report({ progress: index + 1, total: placed.length, message: "writing" });
      await intent.enterStage(stage);
      const paths = intent.pathsOf(placed[index]);
      const alsoInPlace = isReversal ? isDiskFull : undefined;
      const run = { ...intent.runOf(index), alsoInPlace, mayHaveGrown: loneAppends.has(step) };
      await stepKind(step).check(step, paths, run);
      begun++;
      if (await stepKind(step).apply(step, paths, run) === "parked") hasLeftovers = true;
      done++;
    }
    intent.syncFolders();
    await store.database.transaction(() => {
      if (appendLengths(steps) !== plannedLengths) store.changes.amend(change, steps);
      store.changes.finish(change, { hasLeftovers });
      store.trash.reconcile(steps);
    });
  } catch (cause) {
    // A step that stopped at its last check wrote nothing, so the file is not reported as left.
    const refused = begun > done && cause instanceof ToolError && cause.code === "CONFLICT" ? done : undefined;
    throw failureOf(cause, await unwind(intent, { begun, refused }), steps, context.policy);
  }
  // The change is committed. What cannot be removed now is tried again at the next lock.
  await bestEffort(
    "remove a change's temporary files",
    () => hasLeftovers ? intent.clean() : intent.markers.removeAll(),
  );
}

/** The appends to files that no other step names. */
function appendsAlone(steps: readonly Step[]): Set<Step> {
  const byPath = Map.groupBy(steps, (step) => step.path);
  return new Set([...byPath.values()].filter(([step, other]) => step.op === "append" && !other).flat());
}

function appendLengths(steps: readonly Step[]): string {
  return steps.flatMap((step) => step.op === "append" ? step.length : []).join();
}

/** The error of a failed change, with what became of its files. */
function failureOf(cause: unknown, result: UnwindResult, steps: readonly Step[], policy: Policy): unknown {
  const show = (paths: string[]): string[] => paths.map((path) => policy.show(path));
  const { putBack, left, failed, obstacle } = result;
  if (putBack.length + left.length + failed.length === 0) return cause;
  const error = toToolError(cause);
  const details = { put_back: show(putBack), left: show(left) };
  const leftNote = namedList("Changed by another program meanwhile, and left as they are", details.left);
  if (failed.length === 0) {
    return new ToolError(error.code, [error.message, ...leftNote].join(" "), error.hint, {
      ...error.details,
      ...details,
    });
  }
  const states = new Map<string, string>(steps.flatMap(changedPaths).map((path) => [path, "as before"]));
  for (const path of left) states.set(path, "changed");
  for (const path of failed) states.set(path, "unknown");
  const message = `The change failed (${error.message}), and so did taking it back (${messageOf(obstacle)}).`;
  return new ToolError(
    "ROLLBACK_FAILED",
    [message, ...leftNote].join(" "),
    "The old contents are in the store. Mend the cause; the next change or restart finishes the rollback.",
    { files: Array.from(states, ([path, state]) => ({ path: policy.show(path), state })), ...details },
  );
}
