import { posix } from "node:path";
import { ToolError } from "../../base/errors.ts";
import { namedList } from "../../base/wording.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import { needed } from "../../operations/batch/in_order.ts";
import type { Rename } from "../../operations/batch/input.ts";
import type { ChangeNotes } from "../../operations/context.ts";
import { requireWholeWalk, seenFrom } from "../../operations/matching_files.ts";
import { pathsOf } from "../../policy/paths.ts";
import { compileFileTypes } from "../../search/walk/filters.ts";
import { Selection } from "../../search/walk/selection.ts";
import { requireSought } from "../../text/edit/choose.ts";
import { renameByRegex } from "../../text/rename_by_regex.ts";
import { compute } from "../../threads/compute.ts";
import type { Job } from "../../threads/job.ts";

export async function planRename(rename: Rename, plan: Plan): Promise<ChangeNotes> {
  const { policy } = plan;
  const { basename } = pathsOf(policy.machine);
  const all = await filesOf(rename, plan);
  const files = all.filter((file) => policy.permits(file, "remove"));
  const names = await newNames(rename, files.map((file) => basename(file.real)), plan.job);
  const moves = files.map((file, index) => ({ file, name: names[index] })).filter(({ file, name }) =>
    name !== basename(file.real)
  );
  const leaving = new Set(moves.map(({ file }) => file.real));
  const waiting: [spare: AllowedPath, name: string][] = [];
  for (const { file, name } of moves) {
    await plan.job.yieldIfDue();
    const target = await sibling(file, name, plan);
    leaving.delete(file.real);
    // If another of the files still has the new name, this one waits under a temporary name.
    const next = leaving.has(target.real) ? await sibling(file, `.renaming-${waiting.length}`, plan) : target;
    if (next !== target) waiting.push([next, name]);
    await plan.move(file, next);
  }
  for (const [spare, name] of waiting) await plan.move(spare, await sibling(spare, name, plan));
  const closed = all.filter((file) => !policy.permits(file, "remove")).map((file) => file.shown);
  return {
    fields: { renamed: moves.length },
    remarks: namedList("Left, as they may not be moved", closed),
    listsEveryFile: true,
  };
}

function sibling(file: AllowedPath, name: string, plan: Plan): Promise<AllowedPath> {
  if (/^\.{0,2}$|[\\/]/.test(name)) {
    const message = `${file.shown} would get the name ${JSON.stringify(name)}.`;
    throw new ToolError("VALIDATION", message, "A new name is not empty and has no slash. move_file changes folders.");
  }
  return plan.resolve(`./${name}`, "create", { base: plan.policy.parent(file) });
}

async function filesOf({ path, recursive, file_pattern }: Rename, plan: Plan): Promise<AllowedPath[]> {
  const top = await plan.resolve(path, "read");
  const fileTypes = file_pattern ? [file_pattern] : undefined;
  if (!recursive && plan.kind(top) === "dir") {
    const files = plan.entries(top).filter(({ kind }) => kind === "file").map((entry) => seenFrom(top, entry.path));
    return (await compileFileTypes(fileTypes, top)?.select(files, plan.job) ?? files).map(({ file }) => file);
  }
  const selection = Selection.of([top], { fileTypes }, plan.policy, plan.job);
  const files = (await Array.fromAsync(selection.files())).flat().flatMap((entry) =>
    selection.walker.admit(entry) ?? []
  );
  requireWholeWalk(selection.walker, top);
  return files;
}

async function newNames(rename: Rename, names: string[], job: Job): Promise<string[]> {
  if (rename.mode !== "regex_rename") return names.map(namer(rename.mode, rename));
  const [pattern, replacement] = [needed(rename, "pattern"), needed(rename, "replace")];
  return await compute(job, renameByRegex, { names, pattern, replacement });
}

function namer(mode: Exclude<Rename["mode"], "regex_rename">, rename: Rename): (name: string, index: number) => string {
  const stem = (name: string): string => name.slice(0, name.length - posix.extname(name).length);
  switch (mode) {
    case "find_replace": {
      const [find, replace] = [needed(rename, "find"), needed(rename, "replace")];
      requireSought(find, "find");
      return (name) => name.split(find).join(replace);
    }
    case "add_prefix":
      return (name) => needed(rename, "prefix") + name;
    case "add_suffix":
      return (name) => stem(name) + needed(rename, "suffix") + posix.extname(name);
    case "number_files":
      return (name, index) => `${String(rename.start_number + index).padStart(rename.padding, "0")}_${name}`;
    case "change_extension":
      return (name) => stem(name) + needed(rename, "extension").replace(/^(?=[^.])/, ".");
    case "to_lowercase":
      return (name) => name.toLowerCase();
    case "to_uppercase":
      return (name) => name.toUpperCase();
  }
}
