// The message that asks a person to approve a change.
import { LIMITS } from "../../base/limits.ts";
import { counted, printable } from "../../base/wording.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import { type ResultOptions, viewPlan } from "./change_result.ts";
import { describeRecord, type FileRecord } from "./file_record.ts";

const PATHS_IN_SUMMARY = 20;

/** Some clients show only three lines at first, so those hold the action, the count and the paths. */
export async function approvalMessage(
  operation: string,
  plan: Plan,
  options: Pick<ResultOptions, "settings" | "broker">,
): Promise<string> {
  const { files, diff } = await viewPlan(plan, options, "full", LIMITS.approvalDiff.value);
  const shown = files.slice(0, LIMITS.approvalFiles.value).map(forPerson);
  const more = files.length > shown.length ? [`and ${files.length - shown.length} more`] : [];
  const actions = Map.groupBy(files, ({ action }) => action).entries()
    .map(([action, alike]) => `${alike.length} ${action}`).toArray();
  const paths = shown.slice(0, PATHS_IN_SUMMARY).map(({ path, from }) => from ? `${from} → ${path}` : path);
  return [
    `Allow ${operation} to change ${counted(files.length, "path")} (${actions.join(", ")})?`,
    [...paths, ...files.length > paths.length ? ["…"] : []].join(", "),
    `Relative paths are in ${printable(plan.policy.roots[0].real)}`,
    "",
    ...shown.map(describeRecord),
    ...more,
    "",
    diff,
  ].join("\n").trimEnd();
}

/** Without the ids that only an agent needs, and with no name that could pass for a line of the message. */
function forPerson(file: FileRecord): FileRecord {
  const from = file.from && printable(file.from);
  return { ...file, path: printable(file.path), from, content_hash: undefined, sd_id: undefined };
}
