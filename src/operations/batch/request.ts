import { ToolError } from "../../base/errors.ts";
import { namedList } from "../../base/wording.ts";
import { requireHash } from "../../journal/guards.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import type { ChangeNotes, OperationContext } from "../context.ts";
import { editText } from "../edit_text.ts";
import { referenceNotes, type Referrers } from "../references.ts";
import { planCopy, planMove } from "../transfer.ts";
import { writeText } from "../write_text.ts";
import { planExtract } from "./extract.ts";
import { needed, planInOrder } from "./in_order.ts";
import { type Operation, type Request, unusedFields } from "./input.ts";

export async function planRequest(
  { operations, atomic }: Request,
  plan: Plan,
  context: OperationContext,
): Promise<ChangeNotes> {
  const referrers: Referrers[] = [];
  const results = await planInOrder(plan, {
    items: operations,
    skipsFailures: !atomic,
    label: ({ type }, index) => `operations[${index}] (${type})`,
    run: (operation) => planOperation(operation, plan, context, referrers),
  });
  const failed = results.flatMap((result, index) =>
    result instanceof ToolError ? [{ index, code: result.code, message: result.message }] : []
  );
  const leftOut = results.flatMap((result) => result instanceof ToolError ? [] : result);
  const references = referenceNotes({
    files: [...new Set(referrers.flatMap(({ files }) => files))],
    isComplete: referrers.every(({ isComplete }) => isComplete),
  }, "Those files held an extracted name before this call, so check their imports.");
  const unused = operations.flatMap((operation, index) =>
    unusedFields(operation).map((name) => `operations[${index}].${name}`)
  );
  const overwrites = plan.list.steps.some((step) => step.op === "write" && step.role === "whole" && step.before);
  return {
    isExact: !overwrites && plan.advice.findings.length === 0 && operations.every(({ type }) => type !== "extract"),
    fields: {
      operations_done: operations.length - failed.length,
      failed: failed.length > 0 ? failed : undefined,
      ...references.fields,
    },
    remarks: [
      ...namedList("Skipped, as they may not be copied", leftOut),
      ...namedList("Not used in this call", unused),
      ...references.remarks,
    ],
    partial: failed.length + leftOut.length > 0,
  };
}

/** Plans one operation, and resolves to the entries that a copy left out. An extract adds to `referrers`. */
export async function planOperation(
  operation: Operation,
  plan: Plan,
  context: OperationContext,
  referrers: Referrers[] = [],
): Promise<string[]> {
  const { type, overwrite } = operation;
  await checkHash(operation, plan, context);
  const ends = (): { source_path: string; dest_path: string; overwrite: boolean } => (
    { source_path: needed(operation, "source"), dest_path: needed(operation, "destination"), overwrite }
  );
  if (type === "copy") return (await planCopy(plan, ends())).map((path) => path.shown);
  if (type === "move") await planMove(plan, ends());
  else if (type === "extract") {
    referrers.push(await planExtract(operation, plan, context) ?? { files: [], isComplete: true });
  } else if (type === "delete") await plan.trash(await plan.resolve(needed(operation, "path"), "remove"));
  else if (type === "create_dir") plan.mkdir(await plan.resolve(needed(operation, "path"), "append"));
  else await planContent(operation, plan, context);
  return [];
}

async function planContent(operation: Operation, plan: Plan, context: OperationContext): Promise<void> {
  if (operation.append) {
    throw new ToolError("VALIDATION", "append is for extract.", 'Use write_file with mode: "append".');
  }
  const file = await plan.resolve(needed(operation, "path"), "write");
  if (operation.type === "write") {
    await writeText(context, plan, file, needed(operation, "content"), { seen: context.journal.seen });
    return;
  }
  const everywhere = operation.type === "search_and_replace";
  const replaceAll = everywhere || operation.replace_all;
  const texts = { oldText: needed(operation, "old_text"), newText: needed(operation, "new_text") };
  const { method = "exact" } = await editText(context, plan, file, {
    kind: "replace",
    ...texts,
    replaceAll,
    strict: everywhere,
  });
  if (method === "exact") return;
  plan.advice.add({
    kind: "note",
    message: `In ${file.shown}, old_text matched only up to blanks, so check the diff.`,
  });
}

/** Checks `expected_hash`. It may be that of the file on disk, or of the file as the earlier operations leave it. */
async function checkHash(
  { expected_hash, path, source }: Operation,
  plan: Plan,
  { journal }: OperationContext,
): Promise<void> {
  const named = source ?? path;
  if (expected_hash === undefined || named === undefined) return;
  const file = await plan.resolve(named, "read");
  // The plan looks first, so that a save after the check is CONFLICT and is not overwritten.
  const inPlan = requireHash(plan, file, expected_hash);
  await inPlan.catch(() => {});
  await requireHash(journal.view(plan.job), file, expected_hash).then(
    (hash) => journal.seen.note(file, hash),
    () => inPlan,
  );
}
