// Whether time grows in step with the work, and whether heavy work holds up a small read.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client, Reply } from "./client.ts";
import type { Row } from "./row.ts";
import { interleave, type Trial, trial } from "./timing.ts";
import { lines, manyFiles, source, type Workload, WORKLOADS } from "./workloads.ts";

const GROWTH_ROUNDS = 3;
const READ_EVERY_MS = 10;

/** Leaves only `files` in the root. */
function reset(root: string, files: Record<string, string>): void {
  for (const { name } of [...Deno.readDirSync(root)]) Deno.removeSync(join(root, name), { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    Deno.mkdirSync(dirname(join(root, name)), { recursive: true });
    Deno.writeTextFileSync(join(root, name), text);
  }
}

function timed(client: Client, root: string, { files, tool, args, expected }: Workload): Trial {
  const check = ({ structuredContent }: Reply): void => assert.match(JSON.stringify(structuredContent), expected);
  return () => {
    reset(root, files);
    return trial(() => client.call(tool, args), check)();
  };
}

const growthRows = Object.entries(WORKLOADS).map(([name, { work, size, make }]): Row => ({
  id: `growth-${name}`,
  work: `${work}: ${(size * 10).toLocaleString("en")}`,
  limit: 15,
  against: "a tenth",
  async measure(stage) {
    const root = stage.folder();
    await using client = await stage.ours([root, "--shell", "--auto-occ=off"], stage.folder());
    return await interleave(GROWTH_ROUNDS, timed(client, root, make(size * 10)), timed(client, root, make(size)));
  },
}));

function busyRow(
  name: string,
  work: string,
  make: () => Workload,
  prepare?: (client: Client, root: string) => Promise<void>,
): Row {
  return {
    id: `busy-${name}`,
    work: `Slowest small read during ${work}`,
    limit: 100,
    async measure(stage) {
      const [root, { files, tool, args, expected }] = [stage.folder(), make()];
      reset(root, { ...files, "small.md": "small\n" });
      await using client = await stage.ours([root, "--shell"]);
      await prepare?.(client, root);
      const read = trial(
        () => client.call("read_file", { path: "small.md" }),
        ({ structuredContent }) => assert.equal(structuredContent?.content, "small\n"),
      );
      await read();
      let isBusy = true;
      const heavy = client.request("tools/call", { name: tool, arguments: args }).finally(() => isBusy = false);
      let slowest = 0;
      while (isBusy) {
        slowest = Math.max(slowest, await read());
        await sleep(READ_EVERY_MS);
      }
      assert.match(JSON.stringify(await heavy), expected);
      return { ours: slowest };
    },
  };
}

const busyRows = [
  busyRow("regex", "a runaway regex", () => ({
    files: { "a.txt": `${"a".repeat(60)}!\n` },
    tool: "search_files",
    args: { pattern: "(a+)+\\1$", include_content: true },
    expected: /TIMEOUT/,
  })),
  busyRow("glob", "a glob of 5,000 alternatives on 1,000 files", () => ({
    files: manyFiles(1000),
    tool: "list_directory",
    args: { path: "many", exclude: ["*{1..5000}*x?t*?"] },
    expected: /0\.txt/,
  })),
  busyRow("diff", "a diff of 500,000 unlike lines", () => WORKLOADS.diff.make(500_000)),
  busyRow("merge", "a revert that merges 200,000 lines", () => ({
    files: { "a.txt": lines(200_000) },
    tool: "backup",
    args: { action: "revert", name: "start" },
    expected: /"status":"applied"/,
  }), async (client, root) => {
    await client.call("backup", { action: "checkpoint", name: "start" });
    await client.call("edit_file", { path: "a.txt", old_text: "0 of", new_text: "0 in", replace_all: true });
    Deno.writeTextFileSync(join(root, "a.txt"), "a person's line\n", { append: true });
  }),
  busyRow("parse", "an outline of 20,000 functions", () => ({
    files: { "a.js": source(20_000) },
    tool: "read_file",
    args: { path: "a.js", mode: "outline" },
    expected: /step9/,
  })),
  busyRow("shell", "`awk` on 50,000 lines", () => ({
    files: { "a.txt": lines(50_000) },
    tool: "bash",
    args: { command: "awk '{ words += NF } END { print words }' a.txt" },
    expected: /300000/,
  })),
];

export const LOAD_ROWS: readonly Row[] = [...growthRows, ...busyRows];
