import type { AllowedPath } from "../disk/allowed_path.ts";
import type { Database } from "../disk/changing/database.ts";
import { stat } from "../disk/reading.ts";
import type { JournalPaths } from "../policy/journal_paths.ts";
import type { Step } from "./steps.ts";

/** The index of what lies in the store's trash folder. */
export class Trash {
  constructor(private readonly database: Database, private readonly paths: JournalPaths) {}

  location(id: string): AllowedPath {
    return this.paths.inStore("trash", id);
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
