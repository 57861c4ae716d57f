import type { Database } from "../disk/changing/database.ts";
import type { Machine } from "../messages.ts";
import { isInside, pathsOf } from "../policy/paths.ts";
import type { Contents } from "./contents.ts";
import { changedPaths, type Content, keptContents, type Step } from "./steps.ts";

const ROWS_AT_ONCE = 200;

/** A change without its steps, which can be long. */
export interface ChangeHeader {
  id: number;
  time: number;
  server: string;
  /** The tool that made it, and the action if it has one. */
  operation: string;
  /** "recovery" holds bytes that a rollback found in its way. */
  kind: "ordinary" | "undo" | "redo" | "recovery";
  /** The ordinary change that an undo or a redo is about. */
  target: number | null;
  /** The deepest path that holds all that it changed. Empty if there is none. */
  scope: string;
}

export interface Change extends ChangeHeader {
  steps: Step[];
}

export interface Unfinished {
  change: number;
  /** Names its temporary files. */
  token: string;
  /** "cleaning": the change stands, and only its parked leftovers remain. */
  phase: "applying" | "cleaning";
}

export type NewChange = Pick<Change, "server" | "operation" | "kind" | "target" | "steps">;

const HEADER = "SELECT id, time, server, operation, kind, target, scope FROM changes";
const STANDS = "id NOT IN (SELECT change FROM unfinished WHERE phase = 'applying')";

/** The log of changes, for every server on the store. */
export class Changes {
  constructor(
    private readonly database: Database,
    private readonly contents: Contents,
    private readonly machine: Machine,
  ) {}

  /** Stores a change with its contents, durably. With a `token` it is an intent, and counts only after `finish`. */
  async record(change: NewChange, bytesOf: (content: Content) => Uint8Array, token?: string): Promise<number> {
    const kept = distinctContents(change.steps);
    await this.contents.writeFiles(kept, bytesOf);
    return this.database.transaction(() => {
      const { server, operation, kind, target, steps } = change;
      const scope = steps.length === 0 && target !== null ? this.header(target)?.scope ?? "" : this.#scopeOf(steps);
      const values = [Date.now(), server, operation, kind, target, scope, JSON.stringify(steps)];
      const id = this.database.run("INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", ...values);
      this.contents.insert(id, kept, bytesOf);
      if (token) this.database.run("INSERT INTO unfinished VALUES (?, ?, 'applying')", id, token);
      return id;
    });
  }

  /** The moment at which a change stands. `alongside` runs in the same transaction. */
  finish(id: number, { hasLeftovers }: { hasLeftovers: boolean }, alongside: () => void = () => {}): void {
    this.database.transaction(() => {
      if (hasLeftovers) this.database.run("UPDATE unfinished SET phase = 'cleaning' WHERE change = ?", id);
      else this.database.run("DELETE FROM unfinished WHERE change = ?", id);
      alongside();
    });
  }

  /** Removes changes, and the contents that only they used. */
  async forget(ids: number[], alongside: () => void = () => {}): Promise<void> {
    const leftFiles = this.database.transaction(() => {
      alongside();
      return this.contents.dropUnused(ids.flatMap((id) => {
        const uses = this.database.all<{ hash: string }>("SELECT hash FROM content_uses WHERE change = ?", id);
        this.database.run("DELETE FROM changes WHERE id = ?", id);
        return uses.map((use) => use.hash);
      }));
    });
    if (leftFiles) await this.contents.removeStrayFiles();
  }

  /** Newest first. */
  unfinished(): Unfinished[] {
    return this.database.all("SELECT change, token, phase FROM unfinished ORDER BY change DESC");
  }

  header(id: number): ChangeHeader | undefined {
    return this.database.all<ChangeHeader>(`${HEADER} WHERE id = ? AND ${STANDS}`, id)[0];
  }

  steps(id: number): Step[] {
    return JSON.parse(this.database.value<string>("SELECT steps FROM changes WHERE id = ?", id) ?? "[]");
  }

  *newestFirst(): Generator<ChangeHeader> {
    const page = `${HEADER} WHERE id < ? AND ${STANDS} ORDER BY id DESC LIMIT ${ROWS_AT_ONCE}`;
    for (let before: number | undefined = Number.MAX_SAFE_INTEGER; before !== undefined;) {
      const rows: ChangeHeader[] = this.database.all(page, before);
      yield* rows;
      before = rows.at(-1)?.id;
    }
  }

  /** Leaves out the unfinished ones, which must never be pruned. */
  *oldestFirst(): Generator<ChangeHeader> {
    const next = `${HEADER} WHERE id > ? AND id NOT IN (SELECT change FROM unfinished) ORDER BY id LIMIT 1`;
    for (
      let row = this.database.all<ChangeHeader>(next, 0)[0];
      row;
      row = this.database.all<ChangeHeader>(next, row.id)[0]
    ) {
      yield row;
    }
  }

  count(): number {
    return this.database.value<number>("SELECT count(*) FROM changes")!;
  }

  #scopeOf(steps: Step[]): string {
    const [first = "", ...others] = steps.flatMap(changedPaths);
    let scope = first;
    for (const path of others) {
      while (scope !== "" && !isInside(scope, path, this.machine)) {
        const above = pathsOf(this.machine).dirname(scope);
        scope = above === scope ? "" : above;
      }
    }
    return scope;
  }
}

export function distinctContents(steps: Step[]): Content[] {
  return [...new Map(steps.flatMap(keptContents).map((content) => [content.hash, content])).values()];
}

/** Whether one of two paths holds the other. An empty scope holds everything. */
export function overlap(a: string, b: string, machine: Machine): boolean {
  return a === "" || b === "" || isInside(a, b, machine) || isInside(b, a, machine);
}
