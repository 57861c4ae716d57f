// Parts of a patch that describe one old tree. All are read before any is planned, so names can be swapped or reused.
import { ToolError } from "../../base/errors.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import { withExecutable } from "../../operations/modes.ts";
import { guardHunks } from "../../operations/guards/new_text.ts";
import { writeText } from "../../operations/write_text.ts";
import { isInside } from "../../policy/paths.ts";
import type { FilePatch } from "../../text/patch/model.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import type { NewContent } from "./new_content.ts";
import type { Targets } from "./targets.ts";

export interface Item {
  part: FilePatch;
  /** Absent for a creation. */
  source?: AllowedPath;
  /** The name that the file has afterwards. It is resolved late, since a link on its way may go first. */
  to: string;
  content: NewContent;
}

export class PartGroup {
  readonly items: Item[] = [];
  /** The real paths of the folders that something has left. */
  readonly #vacated = new Set<string>();

  constructor(private readonly context: ToolContext, private readonly plan: Plan, private readonly targets: Targets) {}

  async addToPlan(): Promise<void> {
    const doing = (action: string): Item[] => this.items.filter(({ part }) => part.action === action);
    for (const { source } of doing("delete")) await this.plan.trash(this.#leaving(source!));
    await this.#rename(doing("rename"));
    for (const item of this.items) {
      await this.plan.job.yieldIfDue();
      if (item.part.action !== "delete") await this.#fill(item);
    }
    this.#removeEmptied(this.targets.folder);
  }

  /** A file whose new name is still taken by another of the renames waits under a spare name. */
  async #rename(items: Item[]): Promise<void> {
    const { plan, targets } = this;
    const sources = new Set(items.map(({ source }) => source!.real));
    const waiting: [AllowedPath, string][] = [];
    for (const { source, to } of items) {
      await plan.job.yieldIfDue();
      const isTaken = await this.#isTaken(to, source!, sources);
      const next = isTaken ? this.#spareName(waiting.length) : await targets.resolve(to, "create");
      if (isTaken) waiting.push([next, to]);
      if (isTaken || next.given !== source!.given) await plan.move(this.#leaving(source!), next);
      sources.delete(source!.real);
    }
    for (const [spare, to] of waiting) await plan.move(spare, await this.#freed(to));
  }

  async #isTaken(name: string, own: AllowedPath, sources: Set<string>): Promise<boolean> {
    const { plan } = this;
    const path = await this.targets.resolve(name, "create");
    if (plan.isSameEntry(path, own)) return false;
    for (let above = plan.policy.at(path.given); above; above = plan.policy.parent(above)) {
      if (sources.has(above.real)) return true;
    }
    return sources.has(path.real) || plan.kind(path) === "dir";
  }

  #spareName(number: number): AllowedPath {
    const path = this.plan.policy.child(this.targets.folder, `.renaming-${number}`, false);
    return this.plan.kind(path) ? this.#spareName(number + 1) : path;
  }

  async #fill({ part, source, to, content }: Item): Promise<void> {
    const { plan } = this;
    const isNew = part.action === "create" || part.action === "copy";
    const path = isNew
      ? await this.#freed(to)
      : part.action === "rename"
      ? await this.targets.resolve(to, "create")
      : source!;
    if (content.linkTarget !== undefined) {
      if (!isNew) await plan.trash(path);
      return plan.symlink(path, content.linkTarget);
    }
    const written = content.text ?? content.bytes;
    const executable = plan.policy.machine.os === "windows" ? undefined : part.executable;
    const mode = content.mode ?? (executable ? 0o755 : undefined);
    if (content.bytes) guardHunks(plan, path, part.hunks);
    if (written !== undefined) await writeText(this.context, plan, path, written, { how: "edit", mode });
    if (executable === undefined || part.action === "create") return;
    plan.chmod(path, withExecutable(plan.mode(path) ?? 0o644, executable));
  }

  /** A place for something new. A folder that this group has emptied gives way. */
  async #freed(name: string): Promise<AllowedPath> {
    const { plan } = this;
    const path = await this.targets.resolve(name, "append", false);
    if (plan.kind(path) === "dir") this.#removeEmptied(this.targets.folder, path);
    if (!plan.kind(path)) return path;
    const hint = "Patch the file that is there, or delete it earlier in the same patch.";
    throw new ToolError("EXISTS", `The patch makes ${path.shown}, which already exists.`, hint);
  }

  #leaving(path: AllowedPath): AllowedPath {
    this.#vacated.add(this.plan.policy.parent(path)!.real);
    return path;
  }

  /** Removes the folders below `base` that were left empty: all of them, or only `top` and those in it. */
  #removeEmptied(base: AllowedPath, top?: AllowedPath): void {
    const { plan, plan: { policy } } = this;
    const isRemovable = (folder: AllowedPath): boolean =>
      isInside((top ?? base).real, folder.real, policy.machine) && folder.real !== base.real &&
      policy.rootOf(folder.real)?.real !== folder.real && policy.permits(folder, "remove") &&
      plan.isEmptyFolder(folder);
    for (const real of this.#vacated) {
      for (let folder = policy.at(real, true); folder && isRemovable(folder); folder = policy.parent(folder)) {
        plan.rmdir(folder);
      }
    }
  }
}
