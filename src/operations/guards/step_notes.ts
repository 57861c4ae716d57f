// Notes on a finished plan, for steps that do something other than what the caller may think.
import { Buffer, isAscii, isUtf8 } from "node:buffer";
import { namedList } from "../../base/wording.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import type { Step } from "../../journal/steps/steps.ts";
import { pathsOf } from "../../policy/paths.ts";

interface Check {
  lead: string;
  applies(step: Step, plan: Plan): boolean;
}

/** The name that a step brings into being, or "" if it makes none. */
function newName(step: Step, { policy }: Plan): string {
  const { basename } = pathsOf(policy.machine);
  if (step.op === "move") return basename(step.to) === basename(step.path) ? "" : basename(step.to);
  const isNew = step.op === "write" ? !step.before : ["mkdir", "copy", "symlink"].includes(step.op);
  return isNew ? basename(step.path) : "";
}

/** The bytes of a file that a step creates, if its name fits. */
function newFile(step: Step, { list }: Plan, name: RegExp): Buffer | undefined {
  if (step.op !== "write" || step.before || !name.test(step.path)) return undefined;
  const bytes = list.bytesIfHeld(step.after);
  return bytes && Buffer.from(bytes);
}

const CHECKS: readonly Check[] = [
  {
    lead: "Other hard links share this change",
    applies: (step, plan) =>
      (step.op === "write" || step.op === "append") && plan.hasOtherLinks(plan.policy.at(step.path, false)!),
  },
  { lead: "The name starts or ends with a blank", applies: (step, plan) => /^\s|\s$/.test(newName(step, plan)) },
  {
    lead: "The backslash is part of the name, since no such folder exists",
    applies: (step, plan) => newName(step, plan).includes("\\"),
  },
  {
    lead: "cmd.exe needs CRLF line endings, but this has LF",
    applies(step, plan): boolean {
      const bytes = newFile(step, plan, /\.(bat|cmd)$/i);
      return bytes !== undefined && bytes.includes("\n") && !bytes.includes("\r");
    },
  },
  {
    lead: "Windows PowerShell misreads non-ASCII text in a script with no BOM",
    applies(step, plan): boolean {
      const bytes = newFile(step, plan, /\.ps[md]?1$/i);
      return bytes !== undefined && !isAscii(bytes) && isUtf8(bytes) && bytes.indexOf("\ufeff") !== 0;
    },
  },
];

export function stepNotes(plan: Plan): string[] {
  return CHECKS.flatMap(({ lead, applies }) => {
    const paths = plan.list.steps.filter((step) => applies(step, plan)).map((step) =>
      "to" in step ? step.to : step.path
    );
    return namedList(lead, [...new Set(paths)].map((path) => JSON.stringify(plan.policy.show(path))));
  });
}
