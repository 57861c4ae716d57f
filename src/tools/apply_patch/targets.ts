// Decides which file each part of a patch means, from its header and the call's `path`.
import { ToolError } from "../../base/errors.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import { pathsOf } from "../../policy/paths.ts";
import type { Access } from "../../policy/policy.ts";
import { type FilePatch, patchFailed } from "../../text/patch/model.ts";

export class Targets {
  /** The folder that the call names, or the one that holds the file that it names. */
  readonly folder: AllowedPath;
  readonly #file?: AllowedPath;

  constructor(private readonly plan: Plan, path: AllowedPath) {
    this.#file = plan.kind(path) === "dir" ? undefined : path;
    this.folder = this.#file ? plan.policy.parent(path)! : path;
  }

  resolve(name: string, access: Access, follow?: boolean): Promise<AllowedPath> {
    // In a patch, ~ is a folder's name.
    return this.plan.resolve(name.replace(/^~/, "./~"), access, { base: this.folder, follow });
  }

  /** The names, for `resolve`, of the file that a part is about and of its destination. */
  async namesOf(part: FilePatch): Promise<{ from: string; to?: string }> {
    if (this.#file) return await this.#namesForFile(part, this.#file);
    if (part.names.length === 0) {
      throw patchFailed("The patch names no file, and path is a folder.", "Pass the file as path.");
    }
    return { from: await this.#choose(part.names), to: part.to };
  }

  async #choose(names: string[]): Promise<string> {
    if (names.length === 1) return names[0];
    const present = [];
    for (const name of names) {
      const path = await this.#probe(name, this.folder);
      if (path && this.plan.kind(path) === "file") present.push(name);
    }
    if (present.length <= 1) return present[0] ?? names[0];
    throw patchFailed(`The header could mean ${present.join(" or ")}.`, "Pass the file to change as path.");
  }

  /** The header must name the file: by the end of its path, or by any spelling that leads to it. */
  async #namesForFile({ names, to }: FilePatch, file: AllowedPath): Promise<{ from: string; to?: string }> {
    if (names.length === 0) return { from: file.given };
    const paths = pathsOf(this.plan.policy.machine);
    for (const name of names) {
      const ending = paths.sep + paths.normalize(name);
      const from = [file.given, file.real].find((spelling) => spelling.endsWith(ending));
      if (from) return { from, to: to && paths.resolve(from.slice(0, 1 - ending.length), to) };
      if ((await this.#probe(name))?.real === file.real) {
        return { from: file.given, to: to && (await this.plan.resolve(to, "create")).given };
      }
    }
    if (!this.plan.kind(file)) throw this.plan.policy.notFound(file);
    throw patchFailed(
      `The patch is about ${names[0]}, but path is the file ${file.shown}.`,
      "Pass the folder that the patch's names start in as path, or correct the header.",
      { file: names[0] },
    );
  }

  /** Undefined for a name that is out of reach, as the other side of a diff often is. */
  async #probe(name: string, base?: AllowedPath): Promise<AllowedPath | undefined> {
    try {
      return await this.plan.policy.resolve(name, "list", { base });
    } catch (error) {
      if (error instanceof ToolError) return undefined;
      throw error;
    }
  }
}
