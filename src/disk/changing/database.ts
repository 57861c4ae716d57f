import type { DatabaseSync, SQLInputValue, StatementSync } from "node:sqlite";
import { messageOf, ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { AllowedPath } from "../allowed_path.ts";
import { unlessAbsent } from "../failure.ts";
import { readBytes } from "../reading.ts";

const MAGIC = "SQLite format 3\0";
const USER_VERSION_OFFSET = 60;
const BUSY_RETRY_MS = 10;

/** An SQLite database, with its statements prepared once. */
export class Database {
  readonly #statements = new Map<string, StatementSync>();

  private constructor(private readonly sqlite: DatabaseSync, private readonly name: string) {}

  /** Opens or makes the file. Without a path, the database is in memory. */
  static async open(path?: AllowedPath): Promise<Database> {
    const { DatabaseSync } = await import("node:sqlite");
    const name = path?.real ?? ":memory:";
    if (path) createPrivately(path);
    return new Database(new DatabaseSync(name), name);
  }

  /** Reads `user_version` from the header, since even opening a database can write to it. 0 if there is none yet. */
  static peekVersion(path: AllowedPath): number {
    const header = unlessAbsent(() => readBytes(path, 0, USER_VERSION_OFFSET + 4));
    if (!header?.length) return 0;
    if (header.length < USER_VERSION_OFFSET + 4 || !new TextDecoder().decode(header).startsWith(MAGIC)) {
      throw damaged(path.real, "it is not a database");
    }
    return new DataView(header.buffer, header.byteOffset).getInt32(USER_VERSION_OFFSET);
  }

  /** Lets this connection's queries call `convert` by `name`. */
  defineFunction(name: string, convert: (text: string) => string): void {
    this.sqlite.function(name, { deterministic: true }, (text) => convert(String(text)));
  }

  script(sql: string): void {
    this.#attempt(() => this.sqlite.exec(sql));
  }

  /** Returns the id of the row that it inserted, if it did. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#attempt(() => this.#prepared(sql).run(...values)).lastInsertRowid);
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#attempt(() => this.#prepared(sql).all(...values)) as Row[];
  }

  /** The first column of the first row. */
  value<Value>(sql: string, ...values: SQLInputValue[]): Value | undefined {
    const [row] = this.all<Record<string, Value | null>>(sql, ...values);
    return row && (Object.values(row)[0] ?? undefined);
  }

  /** Runs `work` as one write. It waits for another process's write without blocking the thread. */
  async transaction<T>(work: () => T): Promise<T> {
    const deadline = performance.now() + LIMITS.lockWait.value;
    while (!this.#begin()) {
      if (performance.now() > deadline) {
        throw new ToolError("LOCKED", `Another process keeps ${this.name} locked.`, "Try again shortly.");
      }
      await new Promise((resolve) => setTimeout(resolve, BUSY_RETRY_MS));
    }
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

  /** Reads every page, and throws if one is damaged. */
  verify(): void {
    const verdict = this.value<string>("PRAGMA quick_check(1)");
    if (verdict !== "ok") throw damaged(this.name, "it fails SQLite's check");
  }

  close(): void {
    this.sqlite.close();
  }

  #begin(): boolean {
    try {
      this.run("BEGIN IMMEDIATE");
      return true;
    } catch (error) {
      if (/database is locked/.test(messageOf(error))) return false;
      throw error;
    }
  }

  #attempt<T>(query: () => T): T {
    try {
      return query();
    } catch (error) {
      throw /malformed|not a database/.test(messageOf(error)) ? damaged(this.name, messageOf(error)) : error;
    }
  }

  #prepared(sql: string): StatementSync {
    if (!this.#statements.has(sql)) this.#statements.set(sql, this.sqlite.prepare(sql));
    return this.#statements.get(sql)!;
  }
}

function damaged(file: string, why: string): ToolError {
  return new ToolError(
    "IO",
    `The store is damaged: ${file} cannot be read (${why}).`,
    "The way out is to move the store's folder aside, which starts a new history. Deleted files are still in its " +
      "trash folder. Project files are not affected.",
  );
}

/** SQLite would make a file that all may read. It gives its log the database's mode. */
function createPrivately(path: AllowedPath): void {
  try {
    Deno.openSync(path.real, { write: true, createNew: true, mode: 0o600 }).close();
  } catch (error) {
    if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
  }
}
