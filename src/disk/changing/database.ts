import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";
import type { AllowedPath } from "../allowed_path.ts";
import { unlessAbsent } from "../failure.ts";
import { readBytes } from "../reading.ts";

const USER_VERSION_OFFSET = 60;

/** An SQLite file, with its statements prepared once. */
export class Database {
  readonly #statements = new Map<string, StatementSync>();

  private constructor(private readonly sqlite: DatabaseSync) {}

  static async open(path: AllowedPath): Promise<Database> {
    const { DatabaseSync } = await import("node:sqlite");
    return new Database(new DatabaseSync(path.real));
  }

  /** Reads `user_version` from the header, since even opening a database can write to it. 0 if there is none yet. */
  static peekVersion(path: AllowedPath): number {
    const bytes = unlessAbsent(() => readBytes(path, USER_VERSION_OFFSET, 4));
    return bytes?.length === 4 ? new DataView(bytes.buffer, bytes.byteOffset).getInt32(0) : 0;
  }

  script(sql: string): void {
    this.sqlite.exec(sql);
  }

  /** Returns the id of the row that it inserted, if it did. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#prepared(sql).run(...values).lastInsertRowid);
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  /** The first column of the first row. */
  value<Value>(sql: string, ...values: SQLInputValue[]): Value | undefined {
    const [row] = this.all<Record<string, Value | null>>(sql, ...values);
    return row && (Object.values(row)[0] ?? undefined);
  }

  transaction<T>(work: () => T): T {
    this.run("BEGIN IMMEDIATE");
    try {
      const result = work();
      this.run("COMMIT");
      return result;
    } catch (error) {
      // SQLite rolls back by itself on some errors, such as a full disk.
      if (this.sqlite.isTransaction) this.run("ROLLBACK");
      throw error;
    }
  }

  close(): void {
    this.sqlite.close();
  }

  #prepared(sql: string): StatementSync {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, statement = this.sqlite.prepare(sql));
    return statement;
  }
}
