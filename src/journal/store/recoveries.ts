import type { Machine } from "../../base/machine.ts";
import { namedList } from "../../base/wording.ts";
import type { Database } from "../../disk/changing/database.ts";
import type { Policy } from "../../policy/policy.ts";
import { overlap } from "../scope.ts";

/** What became of the files of a change that was unwound. Paths are real. */
export interface UnwindReport {
  /** As they were before the change. */
  putBack: string[];
  /** Changed by someone else meanwhile, and left as they are for good. */
  left: string[];
  /** Could not be put back yet. Each later change tries again. */
  failed: string[];
}

/** The unwinding of a change whose process died. */
export interface Recovery extends UnwindReport {
  time: number;
  operation: string;
}

/** Says in a few sentences what a recovery did. It names only paths that `policy` lets the caller read. */
export function describeRecovery({ operation, putBack, left, failed }: Recovery, policy: Policy): string {
  const shown = (paths: string[]): string[] =>
    paths.flatMap((real) => policy.at(real, true) ?? []).filter((path) => policy.permits(path, "read")).map((path) =>
      path.shown
    );
  return [
    `An interrupted ${operation} was rolled back.`,
    ...namedList("Put back", shown(putBack)),
    ...namedList("Changed by someone else since, and left as they are", shown(left)),
    ...namedList("Could not be put back yet, and will be tried again", shown(failed)),
  ].join(" ");
}

type Row = { id: number; scope: string; report: string };

/** The reports of recoveries, kept as long as history is. */
export class Recoveries {
  constructor(
    private readonly database: Database,
    private readonly machine: Machine,
    private readonly expiry: () => number,
  ) {}

  /** Call it inside a transaction. */
  add(scope: string, recovery: Recovery): void {
    this.database.run(
      "INSERT INTO recoveries VALUES (NULL, ?, ?, ?, 0)",
      scope,
      JSON.stringify(recovery),
      this.expiry(),
    );
  }

  /** Those in or around `folders`, newest first. */
  within(folders: readonly string[]): Recovery[] {
    return this.#rows("true", folders).map((row) => JSON.parse(row.report));
  }

  /** Those that no result has mentioned yet. Each is given out once. */
  async takeUntold(folders: readonly string[]): Promise<Recovery[]> {
    const rows = this.#rows("NOT told", folders);
    if (rows.length === 0) return [];
    await this.database.transaction(() => {
      for (const { id } of rows) this.database.run("UPDATE recoveries SET told = 1 WHERE id = ?", id);
    });
    return rows.map((row) => JSON.parse(row.report));
  }

  async dropExpired(now: number): Promise<void> {
    if (!this.database.value("SELECT 1 FROM recoveries WHERE expires <= ? AND told", now)) return;
    await this.database.transaction(() => this.database.run("DELETE FROM recoveries WHERE expires <= ? AND told", now));
  }

  #rows(condition: "true" | "NOT told", folders: readonly string[]): Row[] {
    return this.database.all<Row>(`SELECT id, scope, report FROM recoveries WHERE ${condition} ORDER BY id DESC`)
      .filter(({ scope }) => folders.some((folder) => overlap(folder, scope, this.machine)));
  }
}
