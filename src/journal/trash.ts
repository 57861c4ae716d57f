import type { AllowedPath } from "../disk/allowed_path.ts";
import type { Database } from "../disk/changing/database.ts";
import { rename } from "../disk/changing/files.ts";
import { removeTree } from "../disk/changing/folders.ts";
import { stat } from "../disk/reading.ts";
import type { JournalPaths } from "../policy/journal_paths.ts";
import type { Step } from "./steps.ts";

export interface TrashEntry {
  id: string;
  /** Where it was. */
  path: string;
  time: number;
}

/** The index of what lies in the store's trash folder. */
export class Trash {
  constructor(private readonly database: Database, private readonly paths: JournalPaths) {}

  location(id: string): AllowedPath {
    return this.paths.inStore("trash", id);
  }

  /** Newest first. */
  olderThan(time: number): TrashEntry[] {
    return this.database.all("SELECT id, path, time FROM trash WHERE time <= ? ORDER BY time DESC, rowid DESC", time);
  }

  /** Call it under the lock. An entry loses its name first, so that half of one is never restored. */
  async purge(ids: string[]): Promise<void> {
    for (const id of ids) {
      const doomed = this.location(`${id}.purged`);
      if (stat(this.location(id))) await rename(this.location(id), doomed);
      await removeTree(doomed);
      this.database.run("DELETE FROM trash WHERE id = ?", id);
    }
  }

  /** Makes the index agree with the folder for each entry that `steps` name, whether they were applied or not. */
  reconcile(steps: Step[]): void {
    for (const step of steps) {
      if (step.op !== "trash" && step.op !== "untrash") continue;
      if (stat(this.location(step.id))) {
        this.database.run("INSERT OR IGNORE INTO trash VALUES (?, ?, ?)", step.id, step.path, Date.now());
      } else this.database.run("DELETE FROM trash WHERE id = ?", step.id);
    }
  }
}
