import type { AllowedPath } from "../../disk/allowed_path.ts";
import type { Database } from "../../disk/changing/database.ts";
import { rename } from "../../disk/changing/files.ts";
import { removeTree } from "../../disk/changing/folders.ts";
import { stat } from "../../disk/reading.ts";
import type { JournalPaths } from "../../policy/journal_paths.ts";
import type { Step } from "../steps/steps.ts";

export interface TrashEntry {
  id: string;
  /** Where it was. */
  path: string;
  time: number;
}

/** The index of what lies in the store's trash folder. */
export class Trash {
  constructor(
    private readonly database: Database,
    private readonly paths: JournalPaths,
    private readonly expiry: () => number,
  ) {}

  location(id: string): AllowedPath {
    return this.paths.inStore("trash", id);
  }

  /** Newest first. */
  olderThan(time: number): TrashEntry[] {
    return this.database.all("SELECT id, path, time FROM trash WHERE time <= ? ORDER BY time DESC, rowid DESC", time);
  }

  /** The entries whose time is up. Those of format 1 have no expiry, and get `maxAge`. */
  expired(now: number, maxAge: number): TrashEntry[] {
    const query =
      "SELECT id, path, time FROM trash LEFT JOIN trash_expiry USING (id) WHERE coalesce(expires, time + ?) <= ?";
    return this.database.all(query, maxAge, now);
  }

  /** Erases entries. Each is renamed first, so that half of one is never restored. */
  async purge(ids: string[]): Promise<void> {
    for (const id of ids) {
      const renamed = this.location(`${id}.purged`);
      if (stat(this.location(id))) await rename(this.location(id), renamed);
      await removeTree(renamed);
      await this.database.transaction(() => this.database.run("DELETE FROM trash WHERE id = ?", id));
    }
  }

  /** Makes the index agree with the folder for each entry that `steps` name, whether they were applied or not. */
  reconcile(steps: readonly Step[]): void {
    for (const step of steps) {
      if (step.op !== "trash" && step.op !== "untrash") continue;
      if (stat(this.location(step.id))) {
        this.database.run("INSERT OR IGNORE INTO trash VALUES (?, ?, ?)", step.id, step.path, Date.now());
        this.database.run("INSERT OR IGNORE INTO trash_expiry VALUES (?, ?)", step.id, this.expiry());
      } else this.database.run("DELETE FROM trash WHERE id = ?", step.id);
    }
  }
}
