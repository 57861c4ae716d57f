// What a move does to the files that refer to the old path: it lists them, or mends them.
import { LIMITS } from "../base/limits.ts";
import { namedList } from "../base/wording.ts";
import { isMarkdown } from "../code/definitions/headings.ts";
import { languageOf } from "../code/languages.ts";
import { examineTree } from "../code/parse.ts";
import { mendImport, mendLink, type Move, moved, SCRIPT_SUFFIX } from "../code/references/mend.ts";
import { mentions, type OldPath, telltaleWords } from "../code/references/mentions.ts";
import { findSpecifiers, markdownTargets } from "../code/references/specifiers.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import { openIfText } from "../files/open_document.ts";
import type { Plan } from "../journal/plan/plan.ts";
import { pathsOf } from "../policy/paths.ts";
import { Candidates } from "../search/content/candidates.ts";
import { compileQuery } from "../search/content/query.ts";
import { Selection } from "../search/walk/selection.ts";
import { escapeRegex } from "../text/caller_regex.ts";
import { applyEdits } from "../text/edit/compose.ts";
import type { Edit } from "../text/edit/splicer.ts";
import type { ChangeNotes, OperationContext } from "./context.ts";
import { spliceText } from "./edit_text.ts";
import { naming, requireWholeWalk } from "./matching_files.ts";
import { findReferrers, referenceNotes, rootOf, textOnDisk } from "./references.ts";

/** Call it once the move is planned. The disk still has every file in its old place. */
export async function followMove(plan: Plan, updatesImports: boolean, context: OperationContext): Promise<ChangeNotes> {
  const step = plan.list.steps.findLast(({ op }) => op === "move" || op === "respell");
  if (step?.op !== "move" && step?.op !== "respell") return {};
  const references = new References(plan, step.path, step.to, context);
  return await (updatesImports ? references.mend() : references.list());
}

function canBeMended(name: string): boolean {
  return isMarkdown(name) || /script|tsx/.test(languageOf(name) ?? "");
}

class References {
  readonly #source: AllowedPath;
  readonly #move: Move;
  readonly #old: OldPath;
  readonly #sep: string;

  constructor(private readonly plan: Plan, from: string, to: string, private readonly context: OperationContext) {
    this.#sep = pathsOf(plan.policy.machine).sep;
    this.#source = plan.policy.at(from)!;
    this.#move = { from: this.#withSlashes(from), to: this.#withSlashes(to) };
    this.#old = { path: this.#move.from, isFolder: plan.kind(plan.policy.at(to)!) === "dir" };
  }

  async list(): Promise<ChangeNotes> {
    const refers = ({ real }: AllowedPath, text: string): boolean => {
      const file = this.#withSlashes(real);
      return moved(file, this.#move) === file && mentions(text, file, this.#old);
    };
    const found = await findReferrers(this.#source, telltaleWords(this.#old), refers, this.context);
    return referenceNotes(found, "Those files seem to name the old path, and were not changed.");
  }

  async mend(): Promise<ChangeNotes> {
    const { plan, context } = this;
    const left: string[] = [];
    const skipped: string[] = [];
    let count = 0;
    for (const before of await this.#filesToCheck()) {
      await plan.job.yieldIfDue();
      const oldPath = this.#withSlashes(before.real);
      const newPath = moved(oldPath, this.#move);
      const file = this.#at(newPath);
      // A file that the move overwrites is gone.
      if (!file || newPath === oldPath && this.#isUnderDestination(oldPath) || plan.kind(file) !== "file") continue;
      let text: string | undefined;
      if (!canBeMended(file.shown)) text = await textOnDisk(before, context);
      else if (plan.size(file) > LIMITS.parsedSource.value) skipped.push(file.shown);
      else {
        const document = await openIfText(context, plan, file);
        if (!document) continue;
        const edits = await this.#editsIn(document.text, oldPath, file.shown);
        text = applyEdits(document.text, edits);
        if (edits.length > 0 && !plan.policy.permits(file, "write")) skipped.push(file.shown);
        else if (edits.length > 0) {
          naming(file, () => spliceText(plan, file, document, edits));
          count += edits.length;
        }
      }
      if (text !== undefined && mentions(text, newPath, this.#old)) left.push(file.shown);
    }
    const advice = "Those files still seem to name the old path, perhaps through an alias. Mend them by hand.";
    const { fields, remarks } = referenceNotes({ files: left, isComplete: true }, advice);
    return {
      fields: { imports_updated: count, ...fields },
      remarks: [...remarks, ...namedList("Not mended, being too large or closed by a rule", skipped)],
      partial: skipped.length > 0,
    };
  }

  /** The files that hold the old name, the moved ones, and those that can import an index as `.` or `..`. */
  async #filesToCheck(): Promise<AllowedPath[]> {
    const { policy, job } = this.plan;
    const holding = async (top: AllowedPath, pattern: string): Promise<AllowedPath[]> => {
      const selection = Selection.of([top], {}, policy, job);
      const query = await compileQuery(pattern, {}, job);
      const files = await Array.fromAsync(new Candidates(selection, query, this.context).files());
      requireWholeWalk(selection.walker, top);
      return files;
    };
    const isIndex = this.#move.from.replace(SCRIPT_SUFFIX, "").endsWith("/index");
    const isLink = this.plan.kind(this.#at(this.#move.to)!) === "link";
    const near = isLink ? [] : await holding(isIndex ? policy.parent(this.#source)! : this.#source, "^");
    const named = await holding(
      rootOf(this.#source, this.context),
      telltaleWords(this.#old).map(escapeRegex).join("|"),
    );
    const all = [...named, ...near.filter(({ real }) => canBeMended(real))];
    return [...new Map(all.map((file) => [file.real, file])).values()];
  }

  async #editsIn(text: string, oldPath: string, name: string): Promise<Edit[]> {
    const isScript = !isMarkdown(name);
    const ranges = isScript ? await examineTree(this.context, findSpecifiers, { name, text }) : markdownTargets(text);
    return (ranges ?? []).flatMap(({ start, end }) => {
      const written = text.slice(start, end);
      const mended = isScript
        ? mendImport(written, oldPath, this.#move, (path) => this.#wasFile(path)).replaceAll(text[end], "\\$&")
        : mendLink(written, oldPath, this.#move);
      return mended === written ? [] : [{ start, end, text: mended }];
    });
  }

  #wasFile(path: string): boolean {
    const now = moved(path, this.#move);
    const file = now === path && this.#isUnderDestination(path) ? undefined : this.#at(now);
    if (!file || !this.plan.policy.permits(file, "list")) return false;
    // A link on the way could lead out of the roots.
    for (let above = this.plan.policy.parent(file); above; above = this.plan.policy.parent(above)) {
      if (this.plan.kind(above) === "link") return false;
    }
    return /^(file|link)$/.test(this.plan.kind(file) ?? "");
  }

  #isUnderDestination(path: string): boolean {
    return `${path}/`.startsWith(`${this.#move.to}/`);
  }

  #at(path: string): AllowedPath | undefined {
    return this.plan.policy.at(path.replaceAll("/", this.#sep));
  }

  #withSlashes(real: string): string {
    return real.replaceAll(this.#sep, "/");
  }
}
