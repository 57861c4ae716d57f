import type { Step } from "../../journal/steps/steps.ts";
import type { Policy } from "../../policy/policy.ts";
import { shortHash } from "../../text/hash.ts";

/** One entry of a result's `files`. */
export interface FileRecord {
  path: string;
  action: string;
  from?: string;
  sd_id?: string;
  content_hash?: string;
  lines_added?: number;
  lines_removed?: number;
}

export function recordOf(step: Step, policy: Policy): FileRecord {
  const path = policy.show(step.path);
  switch (step.op) {
    case "write": {
      const action = !step.before ? "created" : step.role === "whole" ? "overwritten" : "edited";
      return { path, action, content_hash: shortHash(step.after.hash) };
    }
    case "move":
    case "respell":
      return { path: policy.show(step.to), action: "moved", from: path };
    case "copy":
      return { path, action: "copied", from: policy.show(step.from) };
    case "trash":
      return { path, action: "trashed", sd_id: step.id };
    case "chmod":
      return { path, action: `set to mode ${step.after.toString(8)}` };
    default:
      return { path, action: ACTIONS[step.op] };
  }
}

const ACTIONS = {
  unlink: "removed",
  append: "appended",
  truncate: "shortened",
  mkdir: "created folder",
  rmdir: "removed folder",
  untrash: "restored",
  erase: "deleted permanently",
  symlink: "created link",
} as const;

/** One line for a file, with the same facts as its record. */
export function describeRecord(
  { path, action, from, sd_id, content_hash, lines_added, lines_removed }: FileRecord,
): string {
  const facts = [
    lines_added !== undefined && `+${lines_added} -${lines_removed}`,
    content_hash && `content_hash ${content_hash}`,
    sd_id && `sd_id ${sd_id}`,
  ].filter(Boolean);
  return `${action} ${from ? `${from} → ` : ""}${path}${facts.length > 0 ? ` (${facts.join(", ")})` : ""}`;
}
