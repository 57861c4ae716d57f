// Rows for the table of changes, made from the tools' own examples.
import assert from "node:assert/strict";
import fs from "node:fs";
import { TOOLS } from "../../../../src/tools/catalog.ts";
import { EXAMPLE_PROJECT } from "../../../support/example_project.ts";
import { Scene } from "../../../support/scenario.ts";
import { CHANGES, EARLIER } from "./changes.ts";
import { openCore } from "./core.ts";

/** An archive stores times, and must be the same in every run. */
function fixTimes(root) {
  const time = new Date("2020-01-01");
  for (const name of fs.readdirSync(root, { recursive: true })) fs.utimesSync(`${root}/${name}`, time, time);
}

/** The first example that makes a change which can be undone, with no other call before it. */
async function firstChange({ name, examples }) {
  for (const { args } of examples) {
    await using scene = new Scene(EXAMPLE_PROJECT);
    fs.mkdirSync(scene.store);
    await using core = openCore({ roots: [scene.root], store: scene.store });
    if ((await core.call(name, args)).data?.backup_id) return args;
  }
}

/**
 * One row for each tool that has such an example. A row costs seconds, so a tool that the table already has gets none.
 * Nor does one that reaches other machines, which needs the real broker.
 */
export async function exampleChanges() {
  const covered = new Set(CHANGES.filter((row) => !row.settings).map(({ call: [tool] }) => tool));
  const rows = [];
  for (const tool of TOOLS) {
    if (tool.changes === "never" || tool.openWorld || covered.has(tool.name)) continue;
    const args = await firstChange(tool);
    assert.ok(args || tool.changes === "sometimes", `${tool.name} needs an example that changes a file by itself`);
    const name = `the example of ${tool.name}`;
    if (args) {
      rows.push({ name, files: EXAMPLE_PROJECT, arrange: fixTimes, before: [EARLIER], call: [tool.name, args] });
    }
  }
  return rows;
}
