// Walks two trees side by side and plans the copies that make them agree.
import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { stat } from "../../disk/reading.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import { checkNewName, checkWindowsName } from "../../policy/names.ts";
import { foldCase, hasWindowsNames, pathsOf } from "../../policy/paths.ts";
import type { Entry } from "../../policy/policy.ts";
import type { Globs } from "../../text/glob/glob.ts";

const FORBIDDEN = "a rule or a missing write permission covers them";

export class Mirror {
  copied = 0;
  identical = 0;
  /** Paths as results name them, by the reason. */
  readonly skipped: Map<string, string[]> = new Map();

  constructor(private readonly plan: Plan, private readonly options: { bothWays: boolean; filter?: Globs }) {}

  /** One way, `a` is the source. `relative` is the place of both below the two ends. */
  async reconcile(a: AllowedPath, b: AllowedPath, relative = ""): Promise<void> {
    const { plan } = this;
    await plan.job.yieldIfDue();
    const [from, to] = plan.kind(a) ? [a, b] : [b, a];
    const kind = plan.kind(from);
    if (kind !== "dir" && !this.#isWanted(from, relative)) return;
    if (![from, to].every((path) => plan.policy.permits(path, "read"))) return this.#skip(from, FORBIDDEN);
    if (kind === "link" || kind === "other") return this.#skip(from, "they are links, pipes or devices");
    if (!plan.kind(to)) {
      if (!plan.policy.permits(to, "append")) return this.#skip(from, FORBIDDEN);
      if (!this.#canBeNamed(to)) return this.#skip(from, "the other side cannot hold their names");
    } else if (plan.kind(to) !== kind) return this.#skip(from, "the other side has another kind of entry there");
    if (kind === "file") return await this.#reconcileFiles(from, to);
    if (!this.options.filter) plan.mkdir(to);
    await this.#reconcileFolders(a, b, relative);
  }

  async #reconcileFolders(a: AllowedPath, b: AllowedPath, relative: string): Promise<void> {
    const { plan, plan: { policy } } = this;
    const caseless = [a, b].some((folder) => policy.volumes.ignoresCase(folder.real) ?? true);
    const [inA, inB] = [a, b].map((folder) =>
      Map.groupBy(
        plan.kind(folder) ? plan.entries(folder) : [],
        ({ name }) => caseless ? foldCase(name.normalize()) : name.normalize(),
      )
    );
    for (const key of new Set([...inA.keys(), ...this.options.bothWays ? inB.keys() : []])) {
      const sides = [inA.get(key) ?? [], inB.get(key) ?? []];
      const [{ name, kind, path }] = sides.flat();
      const inner = relative ? `${relative}/${name}` : name;
      if (sides.some((twins) => twins.length > 1)) {
        const reason = "two names there differ only in letter case or Unicode form";
        if (kind === "dir" || this.#isWanted(path, inner)) this.#skip(path, reason);
        continue;
      }
      const at = (folder: AllowedPath, [found]: Entry[]): AllowedPath =>
        found?.path ?? policy.child(folder, name, kind === "dir");
      await this.reconcile(at(a, sides[0]), at(b, sides[1]), inner);
    }
  }

  async #reconcileFiles(from: AllowedPath, to: AllowedPath): Promise<void> {
    const { plan } = this;
    if (plan.kind(to)) {
      const same = plan.size(from) === plan.size(to) && await plan.hash(from) === await plan.hash(to);
      if (same) {
        this.identical++;
        return;
      }
      const newerBy = this.options.bothWays ? Number(stat(from)?.modified) - Number(stat(to)?.modified) : 1;
      if (!newerBy) return this.#skip(from, "the two sides differ and neither is newer");
      if (newerBy < 0) [from, to] = [to, from];
      if (!plan.policy.permits(to, "write") || (plan.mode(to)! & 0o222) === 0) return this.#skip(from, FORBIDDEN);
    }
    this.copied++;
    if (this.copied > LIMITS.mirroredFiles.value) {
      const hint = "Sync one subfolder at a time, or narrow it with filter_pattern.";
      throw new ToolError("TOO_LARGE", `Over ${LIMITS.mirroredFiles.text} differ, the limit for one change.`, hint);
    }
    if (plan.kind(to)) {
      const fitsAnEdit = Math.max(plan.size(from), plan.size(to)) <= LIMITS.editedFile.value;
      if (fitsAnEdit) return plan.write(to, plan.read(from), { whole: true });
      await plan.trash(to);
    }
    await plan.copy(from, to);
  }

  #isWanted(path: AllowedPath, relative: string): boolean {
    const name = this.#nameOf(path);
    return this.options.filter?.matches({ relative: relative || name, isFolder: false }) ?? true;
  }

  #canBeNamed(path: AllowedPath): boolean {
    try {
      checkNewName(this.#nameOf(path));
      if (hasWindowsNames(path.real, this.plan.policy.machine)) checkWindowsName(this.#nameOf(path));
      return true;
    } catch {
      return false;
    }
  }

  #nameOf(path: AllowedPath): string {
    return pathsOf(this.plan.policy.machine).basename(path.real);
  }

  #skip(path: AllowedPath, reason: string): void {
    if (!this.skipped.has(reason)) this.skipped.set(reason, []);
    this.skipped.get(reason)!.push(path.shown);
  }
}
