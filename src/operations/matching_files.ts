// Finds and rewrites text in many files, as a plan has them so far.
import { ToolError } from "../base/errors.ts";
import { counted, namedList } from "../base/wording.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import { stat } from "../disk/reading.ts";
import { isNamedAsBinaryDocument } from "../files/documents/formats.ts";
import { openIfText } from "../files/open_document.ts";
import type { Plan } from "../journal/plan/plan.ts";
import { isInside } from "../policy/paths.ts";
import { Candidates } from "../search/content/candidates.ts";
import { compileQuery } from "../search/content/query.ts";
import { compileExclude, compileFileTypes } from "../search/walk/filters.ts";
import { type Filters, Selection, skippedNotes } from "../search/walk/selection.ts";
import type { Walker } from "../search/walk/walker.ts";
import { escapeRegex } from "../text/caller_regex.ts";
import type { TextDocument } from "../text/edit/document.ts";
import { type EditRequest, findEdits } from "../text/edit/edit_request.ts";
import type { Replacement } from "../text/edit/replace.ts";
import type { GlobEntry } from "../text/glob/glob.ts";
import type { Job } from "../threads/job.ts";
import type { OperationContext } from "./context.ts";
import { spliceText } from "./edit_text.ts";

export interface Sought {
  find: string;
  literal: boolean;
  ignoreCase?: boolean;
  wholeWord?: boolean;
}

function regexSource({ find, literal }: Sought): string {
  return literal ? escapeRegex(find.replaceAll("\r\n", "\n")) : find;
}

/** Replaces every match. With a literal `find`, `replace` is literal too. */
export function replacingAll(sought: Sought, replace: string): EditRequest {
  const rules = [{
    pattern: regexSource(sought),
    replacement: sought.literal ? replace.split("$").join("$$") : replace,
  }];
  return { kind: "regex", ...sought, rules, replaceAll: true, allowRewrite: true, called: "find" };
}

/** Runs `work`, and puts the file's name in its error. */
export function naming<T>(file: AllowedPath, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof ToolError ? error.about(file.shown) : error;
  }
}

/** `findEdits`, with the file's name in its error. */
export function findEditsNaming(
  file: AllowedPath,
  document: TextDocument,
  request: EditRequest,
  job: Job,
): Promise<Replacement> {
  return findEdits(document, request, job).catch((error) => {
    throw error instanceof ToolError ? error.about(file.shown) : error;
  });
}

/** Undefined for a binary file, which is counted in `skipped`, and where nothing matches. Any other error names the file. */
export async function editsIn(
  file: AllowedPath,
  request: EditRequest,
  plan: Plan,
  context: OperationContext,
  skipped = { binaries: 0 },
): Promise<Replacement & { document: TextDocument; apply(): void } | undefined> {
  await plan.job.yieldIfDue();
  const document = await openIfText(context, plan, file);
  if (!document) {
    skipped.binaries++;
    return undefined;
  }
  try {
    const found = await findEditsNaming(file, document, request, plan.job);
    return { ...found, document, apply: () => naming(file, () => spliceText(plan, file, document, found.edits)) };
  } catch (error) {
    if (error instanceof ToolError && error.code === "NO_MATCH") return undefined;
    throw error;
  }
}

export function binaryNotes({ binaries }: { binaries: number }): string[] {
  return binaries > 0 ? [`Skipped ${counted(binaries, "binary file")}.`] : [];
}

/**
 * The readable files at or under `top` that may hold a match, by path, notes on what the walk passed over, and the
 * paths that are named like binary documents.
 */
export async function filesThatMayHold(
  sought: Sought,
  { top, ...filters }: Filters & { top: AllowedPath },
  plan: Plan,
  context: OperationContext,
): Promise<{ files: AllowedPath[]; notes: string[]; documents: readonly string[] }> {
  if (!plan.kind(top)) throw plan.policy.notFound(top);
  const pattern = await compileQuery(regexSource(sought), { ignoreCase: sought.ignoreCase }, plan.job);
  const selection = Selection.of(stat(top) ? [top] : [], filters, plan.policy, plan.job);
  const documents = selection.tally(isNamedAsBinaryDocument);
  const candidates = new Candidates(selection, pattern, context);
  const onDisk = await Array.fromAsync(candidates.files());
  requireWholeWalk(selection.walker, top);
  const all = new Map([...onDisk, ...await plannedUnder(top, filters, plan)].map((file) => [file.real, file]));
  const files = [...all.values()].filter((file) => plan.kind(file) === "file").sort((a, b) => a.real < b.real ? -1 : 1);
  const closed = candidates.counts?.protected;
  const notes = skippedNotes(selection.walker, undefined, { takesNoIgnore: false });
  return { files, documents, notes: closed ? [...notes, `Skipped ${counted(closed, "protected file")}.`] : notes };
}

/** A change to the files that a walk happened to reach would be half a refactor. */
export function requireWholeWalk(
  { isOutOfTime, skipped: { folders: { unreadable } } }: Walker,
  top: AllowedPath,
): void {
  if (isOutOfTime) {
    throw new ToolError("TIMEOUT", `${top.shown} could not be walked in time.`, "Name a smaller folder.");
  }
  if (unreadable.length === 0) return;
  const [message] = namedList("Some folders cannot be read", unreadable);
  throw new ToolError("IO", message, "Leave them out with exclude, or name a smaller folder.");
}

/** The files that earlier steps wrote or brought there, which no walk of the disk can judge. */
async function plannedUnder(top: AllowedPath, { fileTypes, exclude }: Filters, plan: Plan): Promise<AllowedPath[]> {
  const { policy } = plan;
  const filesAt = (path: AllowedPath): AllowedPath[] => {
    if (!policy.permits(path, "read")) return [];
    return plan.kind(path) === "dir" ? plan.entries(path).flatMap((entry) => filesAt(entry.path)) : [path];
  };
  const files = plan.list.steps.flatMap((step) => {
    const real = "to" in step ? step.to : step.path;
    if (step.op === "write" && step.role === "bak") return [];
    return isInside(top.real, real, policy.machine)
      ? filesAt(policy.at(real)!)
      : isInside(real, top.real, policy.machine)
      ? filesAt(top)
      : [];
  }).map((file) => seenFrom(top, file));
  const typed = await compileFileTypes(fileTypes, top)?.select(files, plan.job) ?? files;
  const excluded = new Set(await compileExclude(exclude, top)?.select(typed, plan.job));
  return typed.filter((entry) => !excluded.has(entry)).map(({ file }) => file);
}

/** A file as globs that start at `top` see it. */
export function seenFrom(top: AllowedPath, file: AllowedPath): GlobEntry & { file: AllowedPath } {
  const relative = (file.real.slice(top.real.length) || file.shown).replaceAll("\\", "/").replace(/^\//, "");
  return { file, relative, isFolder: false };
}
