// Moving and copying, for every tool that offers them.
import * as z from "zod";
import { ToolError } from "../base/errors.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import type { Plan } from "../journal/plan/plan.ts";
import { isInside, pathsOf } from "../policy/paths.ts";
import { namesFolder } from "../policy/spelling.ts";
import { fileChangeParameters } from "./parameters.ts";

export const transferInput = z.object({
  source_path: z.string(),
  dest_path: z.string().describe("The new path, or a folder ending in /"),
  overwrite: z.boolean().default(false).meta({ help: "Send what is at `dest_path` to the trash first." }),
  ...fileChangeParameters,
});

export interface Transfer {
  source_path: string;
  dest_path: string;
  overwrite?: boolean;
}

export async function planMove(plan: Plan, { source_path, dest_path, overwrite }: Transfer): Promise<void> {
  const from = await plan.resolve(source_path, "remove");
  const to = await plan.resolve(await fullDestination(plan, from, { source_path, dest_path }), "create");
  await clearDestination(plan, from, to, overwrite);
  await plan.move(from, to);
}

/** Plans a copy, and resolves to the entries that it left out. */
export async function planCopy(plan: Plan, { source_path, dest_path, overwrite }: Transfer): Promise<AllowedPath[]> {
  const from = await plan.resolve(source_path, "read");
  const to = await plan.resolve(await fullDestination(plan, from, { source_path, dest_path }), "append");
  await clearDestination(plan, from, to, overwrite);
  return await plan.copy(from, to);
}

/** A destination that ends in a slash is the folder to go into. As with `mv old/ new/`, two such paths are a rename. */
async function fullDestination(plan: Plan, from: AllowedPath, { source_path, dest_path }: Transfer): Promise<string> {
  const { machine } = plan.policy;
  if (!namesFolder(dest_path, machine)) return dest_path;
  const isFolderToFolder = namesFolder(source_path, machine) && plan.kind(from) === "dir";
  if (isFolderToFolder && !plan.kind(await plan.resolve(dest_path, "list"))) return dest_path;
  return dest_path + pathsOf(machine).basename(from.given);
}

async function clearDestination(plan: Plan, from: AllowedPath, to: AllowedPath, overwrite = false): Promise<void> {
  const { policy } = plan;
  if (!plan.kind(from)) throw policy.notFound(from);
  // The plan itself explains a destination that is the source or lies inside it.
  if (!plan.kind(to) || isInside(from.real, to.real, policy.machine)) return;
  if (overwrite && !isInside(to.real, from.real, policy.machine)) {
    await plan.trash(to);
    return;
  }
  const hint = plan.kind(to) === "dir"
    ? `To put it inside that folder, name the full new path: ${to.shown}/${from.shown.split(/[\\/]/).at(-1)}`
    : "Choose another name.";
  const offers = plan.kind(to) === "dir" ? undefined : { overwrite: "overwrite: true sends the old one to the trash." };
  throw new ToolError("EXISTS", `${to.shown} already exists.`, hint, { offers });
}
