import type { Machine } from "../../base/machine.ts";
import type { Database } from "../../disk/changing/database.ts";
import { overlap } from "../scope.ts";
import type { ChangeHeader } from "./changes.ts";

export interface Checkpoint {
  name: string;
  time: number;
  /** The id of the last change before it. */
  after_change: number;
  /** 1 once a later change in its roots has been pruned. */
  broken: number;
}

/** Named points in the log. Each belongs to a workspace. */
export class Checkpoints {
  constructor(private readonly database: Database, private readonly machine: Machine) {}

  /** Call it under the lock. The first of `roots` is the workspace. A name that is in use moves to now. */
  async mark(roots: string[], name: string): Promise<void> {
    const last = this.database.value<number>("SELECT seq FROM sqlite_sequence WHERE name = 'changes'") ?? 0;
    const values = [roots[0], name, Date.now(), last, JSON.stringify(roots)];
    const insert = "INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?, ?, ?, 0)";
    await this.database.transaction(() => this.database.run(insert, ...values));
  }

  /** Newest first. */
  of(workspace: string): Checkpoint[] {
    const query = "SELECT name, time, after_change, broken FROM checkpoints WHERE workspace = ? ORDER BY rowid DESC";
    return this.database.all(query, workspace);
  }

  /** Call it in the transaction that prunes `changes`. */
  breakBy(changes: ChangeHeader[]): void {
    type Row = { rowid: number; after_change: number; roots: string };
    for (const row of this.database.all<Row>("SELECT rowid, after_change, roots FROM checkpoints WHERE broken = 0")) {
      const roots: string[] = JSON.parse(row.roots);
      const isNeeded = ({ id, scope }: ChangeHeader): boolean =>
        id > row.after_change && roots.some((root) => overlap(root, scope, this.machine));
      if (changes.some(isNeeded)) this.database.run("UPDATE checkpoints SET broken = 1 WHERE rowid = ?", row.rowid);
    }
  }
}
