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
import { compileTemplate, inNaturalOrder, splitName } from "./template.ts";

/** The modes that change a name and keep the folder. */
type NameMode = Exclude<Rename["mode"], "template">;

interface Move {
  file: AllowedPath;
  target: AllowedPath;
}

export async function planRename(rename: Rename, plan: Plan): Promise<ChangeNotes> {
  const { policy } = plan;
  const top = await plan.resolve(rename.path, "read");
  const all = inNaturalOrder(await filesOf(rename, top, plan), (file) => file.real);
  const files = all.filter((file) => policy.permits(file, "remove"));
  const closed = all.filter((file) => !policy.permits(file, "remove")).map((file) => file.shown);
  const moves = await movesOf(rename, files, top, plan);
  const leaving = new Set(moves.map(({ file }) => file.real));
  const mover = new Mover(plan, rename.on_conflict === "number");
  const waiting: Move[] = [];
  for (const { file, target } of moves) {
    await plan.job.yieldIfDue();
    leaving.delete(file.real);
    if (!leaving.has(target.real)) {
      await mover.move(file, target);
      continue;
    }
    // Another of the files still has the new name, so this one waits under a temporary name.
    const spare = await sibling(file, `.renaming-${waiting.length}`, plan);
    await plan.move(file, spare);
    waiting.push({ file: spare, target });
  }
  for (const { file, target } of waiting) await mover.move(file, target);
  return {
    fields: { renamed: moves.length - mover.stayed, protected_count: closed.length || undefined },
    remarks: [
      ...namedList("Numbered, as the name was taken", mover.numbered),
      ...namedList("Left, as they may not be moved", closed),
    ],
    listsEveryFile: rename.mode !== "template",
  };
}

/** Plans moves. Where a name is taken, it refuses or adds a number, as in `a (2).pdf`. */
class Mover {
  readonly numbered: string[] = [];
  /** The files whose numbered name is the one that they had. */
  stayed = 0;
  readonly #lastNumbers = new Map<string, number>();

  constructor(private readonly plan: Plan, private readonly mayNumber: boolean) {}

  async move(file: AllowedPath, wanted: AllowedPath): Promise<void> {
    const { plan } = this;
    const { stem, extension } = splitName(pathsOf(plan.policy.machine).basename(wanted.real));
    let target = wanted;
    while (plan.kind(target) && !plan.isSameEntry(file, target)) {
      if (!this.mayNumber) {
        const message = `${file.shown} would become ${target.shown}, which already exists.`;
        throw new ToolError("EXISTS", message, 'Pass on_conflict: "number" to keep both, or choose other names.');
      }
      const number = (this.#lastNumbers.get(wanted.real) ?? 1) + 1;
      this.#lastNumbers.set(wanted.real, number);
      target = await sibling(wanted, `${stem} (${number})${extension}`, plan);
    }
    if (target !== wanted && target.real === file.real) {
      this.stayed++;
      return;
    }
    if (target !== wanted) this.numbered.push(target.shown);
    await plan.move(file, target);
  }
}

/** Leaves out the files that keep their paths. */
async function movesOf(rename: Rename, files: AllowedPath[], top: AllowedPath, plan: Plan): Promise<Move[]> {
  const { basename } = pathsOf(plan.policy.machine);
  const { mode } = rename;
  if (rename.to && mode !== "template") {
    throw new ToolError("VALIDATION", `to cannot be used with mode ${mode}.`, 'Pass mode: "template".');
  }
  const names = files.map((file) => basename(file.real));
  const base = plan.kind(top) === "dir" ? top : plan.policy.parent(top);
  const fill = mode === "template" ? compileTemplate(needed(rename, "to")) : undefined;
  const next = mode === "template"
    ? names.map((name, index) => fill!({ name, n: numberOf(rename, index), modified: plan.modified(files[index])! }))
    : await newNames(mode, rename, names, plan.job);
  const moves: Move[] = [];
  for (const [index, file] of files.entries()) {
    await plan.job.yieldIfDue();
    if (next[index] === (fill ? seenFrom(base!, file).relative : names[index])) continue;
    const target =
      await (fill ? plan.resolve(`./${next[index]}`, "create", { base }) : sibling(file, next[index], plan));
    if (target.real !== file.real || basename(target.given) !== names[index]) moves.push({ file, target });
  }
  return moves;
}

function numberOf({ start_number, padding }: Rename, index: number): string {
  return String(start_number + index).padStart(padding, "0");
}

function sibling(file: AllowedPath, name: string, plan: Plan): Promise<AllowedPath> {
  if (/^\.{0,2}$|[\\/]/.test(name)) {
    const message = `${file.shown} would get the name ${JSON.stringify(name)}.`;
    throw new ToolError(
      "VALIDATION",
      message,
      "A new name is not empty and has no slash. Mode template changes folders.",
    );
  }
  return plan.resolve(`./${name}`, "create", { base: plan.policy.parent(file) });
}

async function filesOf({ recursive, file_pattern }: Rename, top: AllowedPath, plan: Plan): Promise<AllowedPath[]> {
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

async function newNames(mode: NameMode, rename: Rename, names: string[], job: Job): Promise<string[]> {
  if (mode !== "regex_rename") return names.map(namer(mode, rename));
  const [pattern, replacement] = [needed(rename, "pattern"), needed(rename, "replace")];
  return await compute(job, renameByRegex, { names, pattern, replacement });
}

function namer(mode: Exclude<NameMode, "regex_rename">, rename: Rename): (name: string, index: number) => string {
  const stem = (name: string): string => splitName(name).stem;
  switch (mode) {
    case "find_replace": {
      const [find, replace] = [needed(rename, "find"), needed(rename, "replace")];
      requireSought(find, "find");
      return (name) => name.split(find).join(replace);
    }
    case "add_prefix":
      return (name) => needed(rename, "prefix") + name;
    case "add_suffix":
      return (name) => stem(name) + needed(rename, "suffix") + splitName(name).extension;
    case "number_files":
      return (name, index) => `${numberOf(rename, index)}_${name}`;
    case "change_extension":
      return (name) => stem(name) + needed(rename, "extension").replace(/^(?=[^.])/, ".");
    case "to_lowercase":
      return (name) => name.toLowerCase();
    case "to_uppercase":
      return (name) => name.toUpperCase();
  }
}
