import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { registerTools } from "../../../mod.ts";
import { OUTSIDE_TEXT, scenario } from "../../support/scenario.ts";
import { PROJECT, serverCommand } from "../../support/server.ts";

const bundle = serverCommand().find((word) => word.endsWith("fencefs.js"));
const LIBRARY = pathToFileURL(bundle?.replace(/fencefs\.js$/, "mod.js") ?? `${PROJECT}mod.ts`).href;
const options = { files: { "a.txt": "one\n", "b.csv": "1" }, start: false };

function startHost(t, given) {
  const command = [
    Deno.execPath(),
    "run",
    "-A",
    "--config",
    `${PROJECT}deno.json`,
    `${PROJECT}tests/mcp/library/host.ts`,
  ];
  return t.start({ command, env: { LIBRARY, OPTIONS: JSON.stringify(given) } });
}

scenario("the tools join another server, fenced, and leave its process as it was", options, async (t) => {
  const { tools } = await startHost(t, { deny: ["*.csv"], profile: "strict" });
  assert.equal(tools.length, 19);
  assert.deepEqual(tools.find(({ name }) => name === "write_file").inputSchema.required, ["path"]);
  await t.ok("edit_file", { file_path: "a.txt", old_string: "one", new_string: "1" });
  t.holds("a.txt", "1\n");
  await t.ok("backup", { action: "undo_last" });
  t.unchanged();
  for (const path of ["b.csv", "../outside/private.txt"]) await t.refused("read_file", { path }, "NOT_ALLOWED");
  const { fences } = (await t.ok("security_policy")).data;
  assert.deepEqual([fences.deno_permissions, fences.landlock], [true, false]);
  assert.deepEqual([(await t.ok("own_permissions")).text, (await t.ok("own_read")).text], ["granted", OUTSIDE_TEXT]);
});

scenario("a read-only registration has no tool that only writes", options, async (t) => {
  const { tools } = await startHost(t, { readonly: true });
  assert.ok(!tools.some(({ name }) => name === "write_file"));
  await t.refused("backup", { action: "undo_last" }, "READONLY");
});

Deno.test("options that would grant more than was meant are refused", () => {
  for (const wrong of [{ readOnly: true }, { deny: ["!x"] }, { roots: [] }]) {
    assert.throws(() => registerTools(undefined, { roots: ["."], ...wrong }), /^TypeError: registerTools/);
  }
});
