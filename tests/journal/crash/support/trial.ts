// Runs one row of the table of changes again and again, each time on fresh files, and judges what is left.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { DatabaseSync } from "node:sqlite";
import { isDeepStrictEqual } from "node:util";
import { snapshot, writeTree } from "../../../support/tree.ts";
import { CHANGES, UNDO } from "./changes.ts";
import { openCore, preparedCore } from "./core.ts";
import { exampleChanges } from "./example_changes.ts";
import { withFaults } from "./faults.ts";
import { NO_MOUNTS, NO_SIGNALS, titled, tmpfs } from "./mounts.ts";

const ROWS = [...CHANGES, ...await exampleChanges()];

/** Registers a test for each row. The body gets a `Trial` that has seen the change run undisturbed. */
export function forEachChange(behaviour, body) {
  for (const row of ROWS) {
    const skip = NO_SIGNALS ?? (row.far ? NO_MOUNTS : undefined);
    const name = titled(`${row.name}: ${behaviour}`, skip);
    Deno.test({ name, ignore: Boolean(skip), sanitizeOps: false, sanitizeResources: false }, async () => {
      using stack = new DisposableStack();
      const base = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "fencefs-crash-")));
      stack.defer(() => fs.rmSync(base, { recursive: true }));
      // Thousands of fresh trees are much quicker to build in memory.
      if (!NO_MOUNTS) stack.use(tmpfs(base));
      if (row.far) stack.use(tmpfs(path.join(base, "device")));
      // Pruning runs at most once a second, so a moving clock would vary the calls from run to run.
      performance.now = () => 0;
      stack.defer(() => delete performance.now);
      const trial = new Trial(row, base);
      await trial.rehearse();
      await body(trial);
    });
  }
}

class Trial {
  /** How many runs ended each way. */
  outcomes = { old: 0, new: 0 };
  #trees = {};
  #histories = {};

  constructor(row, base) {
    this.row = row;
    const [root, far] = [path.join(base, "root"), path.join(base, "device/far")];
    this.place = {
      roots: row.far ? [root, far] : [root],
      store: path.join(base, "device/store"),
      streamedAbove: row.streamedAbove,
    };
    // Only the change is made with the row's settings, since its profile may lack `backup`.
    this.changer = { ...this.place, settings: row.settings };
  }

  /** Learns the old and the new state, and `points`: the calls that the change makes. */
  async rehearse() {
    for (const side of ["old", "new"]) {
      this.reset();
      await using core = await preparedCore(this.changer, this.row.before);
      if (side === "new") this.points = (await withFaults(() => {}, () => core.ok(...this.row.call))).points;
      this.#trees[side] = this.#tree();
      await using observer = openCore(this.place);
      this.#histories[side] = await historyOf(observer);
    }
    assert.notDeepEqual(this.#trees.old, this.#trees.new);
    assert.notDeepEqual(this.#histories.old, this.#histories.new);
  }

  reset() {
    const { roots, store } = this.place;
    for (const folder of [...roots, store]) {
      fs.rmSync(folder, { recursive: true, force: true });
      fs.mkdirSync(folder, { recursive: true });
    }
    writeTree(roots[0], this.row.files ?? {});
    this.row.arrange?.(roots[0]);
  }

  /** Makes the change on fresh files, under `withFaults`. */
  async run(decide) {
    this.reset();
    await using core = await preparedCore(this.changer, this.row.before);
    return await withFaults(decide, () => core.call(...this.row.call));
  }

  /** Starts a core, which recovers, under `withFaults`. */
  restart(decide) {
    return withFaults(decide, async () => {
      await using core = openCore(this.place);
      await core.call("list_allowed_directories", {});
    });
  }

  assertTree(side, where) {
    assert.ok(isDeepStrictEqual(this.#tree(), this.#trees[side]), `${where}: not ${side}: ${this.#brief()}`);
  }

  /** After a restart, files, history and store must all show one side, which it resolves to. */
  async judge(where) {
    await using core = await preparedCore(this.place);
    const side = isDeepStrictEqual(this.#tree(), this.#trees.new) ? "new" : "old";
    this.assertTree(side, where);
    assert.deepEqual(await historyOf(core), this.#histories[side], `${where}: the history is not ${side}`);
    // A change that has nothing to do still takes the lock, and tidies the store.
    await core.ok("create_directory", { path: "." });
    assertStoreIsTidy(this.place.store, where);
    if (side === "old" || !this.row.final) {
      await using other = side === "old" && this.row.settings ? openCore(this.changer) : undefined;
      await (other ?? core).ok(...side === "old" ? this.row.call : UNDO);
      this.assertTree(side === "old" ? "new" : "old", `${where}, and then the way to the other side`);
    }
    this.outcomes[side]++;
    return side;
  }

  #tree() {
    return this.place.roots.map((root) =>
      Object.entries(snapshot(root)).map(([name, entry]) =>
        entry.startsWith("file") ? [name, fs.lstatSync(path.join(root, name)).nlink, entry] : [name, entry]
      )
    );
  }

  #brief() {
    return JSON.stringify(this.#tree(), (_, value) => typeof value === "string" ? value.slice(0, 60) : value);
  }
}

async function historyOf(core) {
  const { changes = [] } = await core.ok("backup", { action: "list" });
  return changes.map(({ operation, paths, undone }) => ({ operation, paths, undone }));
}

function assertStoreIsTidy(store, where) {
  const database = new DatabaseSync(path.join(store, "journal.db"));
  const column = (sql) => database.prepare(sql).all().map((row) => Object.values(row)[0]).sort();
  const names = (folder) => fs.readdirSync(path.join(store, folder)).sort();
  try {
    assert.deepEqual(column("SELECT change FROM unfinished"), [], `${where}: a change is unfinished`);
    assert.deepEqual(names("progress"), [], `${where}: a stage marker is left`);
    assert.deepEqual(names("trash"), column("SELECT id FROM trash"), `${where}: the trash and its index differ`);
    assert.deepEqual(names("contents"), column("SELECT hash FROM contents WHERE bytes IS NULL"), `${where}: contents`);
  } finally {
    database.close();
  }
}

export const placeOf = ({ index, label }) => `call ${index} (${label})`;
/** Decides on `fault` for one call, and leaves the rest alone. */
export const only = (point, fault) => ({ index }) => index === point.index ? fault : undefined;
