import { installedProgram } from "../../broker/programs/installed.ts";
import { createBrokerService } from "../../broker/service.ts";
import type { UnfencedSetup } from "../../fence/plan_launch.ts";
import { type Check, isInRoots } from "./check.ts";

const HOW_TO_GET = {
  git: "The git tool needs it: https://git-scm.com/downloads",
  gh: "The github_issues tool needs it: https://cli.github.com",
};

/** A program inside a root is skipped, since an agent could have put it there. */
export async function checkProgram(name: keyof typeof HOW_TO_GET, setup: UnfencedSetup): Promise<Check> {
  const found = await installedProgram(name, (real) => !isInRoots(real, setup));
  if (!found) return { name, state: "off", detail: `not on PATH outside the roots. ${HOW_TO_GET[name]}` };
  if ("problem" in found) return { name, state: "off", detail: `${found.path} cannot be run: ${found.problem}` };
  return { name, state: "ok", detail: `${found.version} at ${found.path}` };
}

/** ripgrep may be unpacked into the store, so `scratch` stands in for a store that is inside a root. */
export async function checkRipgrep(setup: UnfencedSetup, scratch?: string): Promise<Check> {
  const standIn = scratch ? { path: scratch } : { path: setup.store.path, problem: "is inside a root" };
  const store = isInRoots(setup.store.path, setup) ? standIn : setup.store;
  const status = await createBrokerService({ ...setup, store }).ripgrepStatus();
  return "version" in status
    ? { name: "ripgrep", state: "ok", detail: status.version }
    : { name: "ripgrep", state: "off", detail: `${status.problem}. Searches give the same results, more slowly.` };
}
