import type { AllowedPath } from "../disk/allowed_path.ts";
import { createEmptyFile, rename } from "../disk/changing/files.ts";
import { removeTree, syncFolder } from "../disk/changing/folders.ts";
import { list } from "../disk/reading.ts";
import type { JournalPaths } from "../policy/journal_paths.ts";

export const ROLLED_BACK = -1;

/**
 * The stage that a change has reached: the earlier ones are whole and the later ones untouched. It is kept in the name
 * of an empty file, so that a rollback can move it on when the store's disk is full. No file means stage 0.
 */
export class StageMarker {
  #file?: AllowedPath;
  stage = 0;

  constructor(private readonly paths: JournalPaths, private readonly token: string) {}

  /** A process can die between settling a change and removing its marker. Call it under the lock. */
  static async removeStrays(paths: JournalPaths, unfinished: { token: string }[]): Promise<void> {
    for (const { name } of list(paths.inStore("progress"))) {
      if (!unfinished.some(({ token }) => name.startsWith(`${token}.`))) {
        await removeTree(paths.inStore("progress", name));
      }
    }
  }

  /** Picks up what another process left. */
  load(): void {
    const found = list(this.paths.inStore("progress")).find(({ name }) => name.startsWith(`${this.token}.`));
    this.#file = found && this.paths.inStore("progress", found.name);
    this.stage = found ? Number(found.name.slice(this.token.length + 1)) : 0;
  }

  async moveTo(stage: number): Promise<void> {
    if (stage === this.stage) return;
    const next = this.paths.inStore("progress", `${this.token}.${stage}`);
    if (this.#file) await rename(this.#file, next);
    else createEmptyFile(next);
    [this.#file, this.stage] = [next, stage];
    syncFolder(this.paths.inStore("progress"));
  }

  async remove(): Promise<void> {
    if (this.#file) await removeTree(this.#file);
  }
}
