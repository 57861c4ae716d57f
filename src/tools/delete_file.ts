import * as z from "zod";
import { ToolError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { namedList } from "../base/wording.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import type { Plan } from "../journal/plan/plan.ts";
import { fileChangeParameters } from "../operations/parameters.ts";
import { changeOutput, type ChangeReport, renderChange } from "../toolkit/report/change_report.ts";
import { defineTool, type ToolContext } from "../toolkit/tool.ts";

const input = z.object({
  path: z.string().optional(),
  paths: z.array(z.string()).optional(),
  permanent: z.boolean().default(false).describe("Skip the trash; no undo"),
  force: z.boolean().default(false).meta({ help: "With `permanent`: erase a `.git` or a secret in a folder too." }),
  ...fileChangeParameters,
});

type DeleteArgs = z.output<typeof input>;

export const deleteFile = defineTool({
  name: "delete_file",
  summary: "Send files or folders to the trash, from where backup restores them.",
  details: "A link is deleted, never its target. Several `paths` are one change: all go, or none. If the store is on " +
    `another disk, over ${LIMITS.rewrittenFiles.text} or ${LIMITS.changeContents.text} is TOO_LARGE for the trash.\n\n` +
    "Despite `permanent`, a folder that holds a `.git` or a secret goes to the trash, unless `force` is given. Under " +
    "`--keep-history` everything does.",
  input,
  output: changeOutput,
  changes: "always",
  destructive: true,
  examples: [{ purpose: "Delete a folder.", args: { path: "logs" } }],
  run: runDelete,
  render: renderChange,
});

async function runDelete(args: DeleteArgs, context: ToolContext): Promise<ChangeReport> {
  const { keepHistory } = context.settings;
  const erases = args.permanent && !keepHistory;
  try {
    return await context.change(async (plan) => {
      const spared: string[] = [];
      for (const target of await targetsOf(args, plan)) {
        if (!plan.kind(target)) continue;
        const held = erases && !args.force ? await findProtected(target, plan) : undefined;
        if (held) spared.push(`${target.shown} (holds ${held.shown})`);
        await (erases && !held ? plan.erase(target) : plan.trash(target));
      }
      const remarks = namedList("Goes to the trash instead, to protect a .git or a secret", spared);
      if (spared.length > 0) remarks.push("With force: true, a permanent delete erases those too.");
      if (args.permanent && keepHistory) remarks.push("It goes to the trash instead, because of --keep-history.");
      if (plan.list.steps.some(({ op }) => op === "erase")) remarks.push("A permanent delete cannot be undone.");
      return { remarks };
    });
  } catch (error) {
    // The trash's own hint is to delete permanently, which cannot help here.
    if (!(error instanceof ToolError) || error.code !== "TOO_LARGE" || !(keepHistory || args.permanent)) throw error;
    const hint = keepHistory
      ? "This server runs with --keep-history. Delete it in parts, or ask the user to delete it."
      : "It holds a .git or a secret. To erase those too, add force: true, which cannot be undone.";
    throw new ToolError(error.code, error.message, hint, error.details);
  }
}

/** Folders come first, so that a path named twice, or inside another, goes with it. */
async function targetsOf({ path, paths = [], expected_hash }: DeleteArgs, plan: Plan): Promise<AllowedPath[]> {
  const inputs = path === undefined ? paths : [path, ...paths];
  if (inputs.length === 0) throw new ToolError("VALIDATION", "Nothing was named.", "Send path or paths.");
  if (inputs.length > 1 && expected_hash !== undefined) {
    throw new ToolError("VALIDATION", "expected_hash is for one file.", "Send one path, or leave the hash out.");
  }
  const targets = [];
  for (const input of inputs) {
    const target = await plan.resolve(input, "remove");
    if (!plan.kind(target)) throw plan.policy.notFound(target);
    targets.push(target);
  }
  return targets.sort((a, b) => a.real.length - b.real.length);
}

/** The first `.git` or secret below `top`. No tool may delete these by name, so none should erase them by accident. */
async function findProtected(top: AllowedPath, plan: Plan): Promise<AllowedPath | undefined> {
  const folders = plan.kind(top) === "dir" ? [top] : [];
  for (const folder of folders) {
    await plan.job.yieldIfDue();
    for (const { path, kind } of plan.entries(folder)) {
      if (path.restriction?.source === "git" || path.restriction?.source === "secret") return path;
      if (kind === "dir" && plan.policy.permits(path, "read")) folders.push(path);
    }
  }
}
