// Finds the files that a change leaves ill-formed.
import { LIMITS } from "../../base/limits.ts";
import { bestEffort } from "../../base/log.ts";
import { hasKnownSyntax, newSyntaxProblem } from "../../code/data/syntax.ts";
import { hasGrammar } from "../../code/languages.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { FileDecoder } from "../../files/decoder.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import type { StepOf } from "../../journal/steps/steps.ts";
import { isTableName } from "../../text/table/names.ts";
import { compute } from "../../threads/compute.ts";
import { Job } from "../../threads/job.ts";
import { TimeBudget } from "../../threads/time_budget.ts";
import type { ToolContext } from "../tool.ts";
import { decodeBoth } from "./compare.ts";

const NAMED_FILES = 5;

interface Versions {
  file: AllowedPath;
  before: Uint8Array;
  after: Uint8Array;
  encoding?: string;
}

function isChecked(name: string): boolean {
  return hasKnownSyntax(name) || hasGrammar(name) || isTableName(name);
}

/** Each file that could be checked, before the plan's first write to it and after its last. */
export function* rewrittenFiles({ list, policy }: Plan): Generator<Versions> {
  const writes = list.steps.filter((step): step is StepOf<"write"> => step.op === "write" && isChecked(step.path));
  for (const [path, steps] of Map.groupBy(writes, (step) => step.path)) {
    const [{ before }, { after, encoding }] = [steps[0], steps.at(-1)!];
    if (!before || Math.max(before.size, after.size) > LIMITS.checkedFile.value) continue;
    yield { file: policy.at(path)!, before: list.bytesOf(before), after: list.bytesOf(after), encoding };
  }
}

/** A step of appending holds no old content, so call this while planning, after the append. */
export function* appendedFile(plan: Plan, file: AllowedPath, added: number): Generator<Versions> {
  if (!isChecked(file.real) || plan.size(file) > LIMITS.checkedFile.value || plan.size(file) === added) return;
  const after = plan.read(file);
  yield { file, before: after.subarray(0, after.length - added), after };
}

/** Only advice, so it never rejects, and it gives what it has when its time is up. */
export async function structureWarning(
  files: Iterable<Versions>,
  { policy, settings, broker }: Pick<ToolContext, "policy" | "settings" | "broker">,
): Promise<string | undefined> {
  // The change may be made already, so this has a budget of its own, which a large file does not stretch.
  const job = new Job(undefined, undefined, new TimeBudget(LIMITS.checkTime.value, () => 0));
  const deadline = performance.now() + LIMITS.allChecksTime.value;
  const found: string[] = [];
  await bestEffort("check the syntax of changed files", async () => {
    for (const { file, before, after, encoding } of files) {
      const { shown } = file;
      await job.yieldIfDue();
      const texts = await decodeBoth(before, after, new FileDecoder(file, { policy, settings }, encoding));
      if (texts && isTableName(shown)) {
        const fault = await compute(job, (await import("../../text/table/tasks.ts")).checkTable, {
          name: shown,
          texts,
        });
        if (fault) found.push(`In ${shown}, ${fault}.`);
      }
      const problem = texts && !isTableName(shown) &&
        await (hasKnownSyntax(shown)
          ? newSyntaxProblem(shown, ...texts, job)
          : (await import("../../code/checks/new_error.ts")).newSyntaxError({ broker, job }, shown, ...texts));
      if (problem) found.push(`${shown} no longer parses: line ${problem.line}, ${problem.reason}.`);
      if (performance.now() > deadline) break;
    }
  });
  const more = found.length > NAMED_FILES ? [`${found.length - NAMED_FILES} more files no longer parse.`] : [];
  return [...found.slice(0, NAMED_FILES), ...more].join(" ") || undefined;
}
