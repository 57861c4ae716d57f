// Edits of a 500 MB table, and sorting a large folder.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { run } from "./downloads.ts";
import type { Row } from "./row.ts";
import type { Stage } from "./stage.ts";
import { interleave, trial } from "./timing.ts";

/** Each has 10,000 rows of 100 bytes, of which one in a hundred changes. */
const PARTS = 500;
const HEADER = Buffer.from("id,state,note\n");
const REPLACE = ["project_replace", { path: ".", find: "n/a", replace: "none" }] as const;
const BY_COLUMN = ["edit_file", { path: "t.csv", column: "state", old_text: "n/a", new_text: "none" }] as const;

function partWith(value: string): Buffer {
  const row = (n: number): string => `${n + 10_000},${n % 100 ? "yes" : value},"${"x, ".repeat(29)}"\n`;
  return Buffer.from(Array.from({ length: 10_000 }, (_, n) => row(n)).join(""));
}

/** Disposing removes the table and the store, which would otherwise fill the page cache for the next round. */
interface Place extends Disposable {
  root: string;
  table: string;
  store: string;
}

async function newTable(stage: Stage): Promise<Place> {
  const [root, store] = [stage.folder(), stage.folder()];
  const table = join(root, "t.csv");
  await Deno.writeFile(table, ReadableStream.from([HEADER, ...Array(PARTS).fill(partWith("n/a"))]));
  await run(["sync", table]);
  const remove = (): void => [root, store].forEach((folder) => Deno.removeSync(folder, { recursive: true }));
  return { root, table, store, [Symbol.dispose]: remove };
}

function assertHolds(table: string, value: string): void {
  using file = Deno.openSync(table);
  for (const part of [HEADER, ...Array<Buffer>(PARTS).fill(partWith(value))]) {
    const found = new Uint8Array(part.length);
    file.readSync(found);
    assert.ok(part.equals(found), `the table does not hold ${value}`);
  }
  assert.equal(file.readSync(new Uint8Array(1)), null);
}

function peakWithUndo([tool, args]: readonly [string, object]): Row["measure"] {
  return async (stage) => {
    using place = await newTable(stage);
    const { root, table, store } = place;
    await using client = await stage.ours([root], store);
    await client.call(tool, args);
    assertHolds(table, "none");
    await client.call("backup", { action: "undo_last" });
    assertHolds(table, "n/a");
    return { ours: client.peakMegabytes() };
  };
}

async function timeOn(
  stage: Stage,
  edit: (place: Place) => Promise<unknown>,
): Promise<number> {
  using place = await newTable(stage);
  return await trial(() => edit(place), () => assertHolds(place.table, "none"))();
}

function replaceAgainstSed(stage: Stage): ReturnType<Row["measure"]> {
  const ours = (): Promise<number> =>
    timeOn(stage, async ({ root, store }) => {
      await using client = await stage.ours([root], store);
      await client.call(...REPLACE);
    });
  const sed = (): Promise<number> =>
    timeOn(stage, async ({ table }) => {
      await run(["sed", "-i", "s,n/a,none,g", table]);
      await run(["sync", table]);
    });
  return interleave(3, ours, sed);
}

async function sort(stage: Stage, files: number): Promise<number> {
  const root = stage.folder();
  for (let n = 0; n < files; n++) Deno.writeTextFileSync(join(root, `file${n}.type${n % 10}`), "");
  await using client = await stage.ours([root], stage.folder());
  return await trial(
    () => client.call("batch_operations", { rename: { path: ".", mode: "template", to: "{ext}/{year}/{name}.{ext}" } }),
    ({ structuredContent }) => {
      assert.equal(structuredContent?.renamed, files);
      assert.equal([...Deno.readDirSync(root)].length, 10);
    },
  )();
}

const memory = { limit: 400, unit: "MB" } as const;

export const EVERYDAY_ROWS: readonly Row[] = [
  {
    id: "table-column",
    work: "Edit a column of 500 MB, and undo: memory",
    ...memory,
    measure: peakWithUndo(BY_COLUMN),
  },
  { id: "table-memory", work: "Replace in 500 MB, and undo: memory", ...memory, measure: peakWithUndo(REPLACE) },
  {
    id: "table-replace",
    work: "Replace in 500 MB",
    limit: 4,
    against: "`sed -i` and a sync",
    measure: replaceAgainstSed,
  },
  {
    id: "sort-folder",
    work: "Sort 10,000 files by template",
    // Four times the files, and a margin for noise.
    limit: 5,
    against: "2,500 files",
    measure: async (stage) => ({ ours: await sort(stage, 10_000), base: await sort(stage, 2500) }),
  },
];
