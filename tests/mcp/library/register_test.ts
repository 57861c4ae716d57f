import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { registerTools } from "../../../mod.ts";
import { CLIENT_KINDS } from "../../support/client_kinds.ts";
import { OUTSIDE_TEXT, scenario } from "../../support/scenario.ts";
import { PROJECT, serverCommand } from "../../support/server.ts";

const bundle = serverCommand().find((word) => word.endsWith("fencefs.js"));
const LIBRARY = pathToFileURL(bundle?.replace(/fencefs\.js$/, "mod.js") ?? `${PROJECT}mod.ts`).href;
const options = { files: { "a.txt": "one\n", "b.csv": "1" }, start: false };

const command = [
  Deno.execPath(),
  "run",
  "-A",
  "--config",
  `${PROJECT}deno.json`,
  `${PROJECT}tests/mcp/library/host.ts`,
];

function startHost(t, given) {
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

for (const kind of ["version 1 client", "version 2 client, 2026-07-28"]) {
  scenario(`the tools join a version 2 server, for a ${kind}`, options, async (t) => {
    const env = { LIBRARY, OPTIONS: "{}", SDK: "2" };
    await using client = await CLIENT_KINDS[kind]([`--backup-dir=${t.store}`, t.root], { command, env });
    const edited = await client.call("edit_file", { path: "a.txt", old_text: "one", new_text: "1" });
    assert.equal(edited.structuredContent.status, "applied");
    t.holds("a.txt", "1\n");
    assert.match((await client.call("read_file", { path: "../outside/private.txt" })).content[0].text, /NOT_ALLOWED/);
  });
}

Deno.test("options that would grant more than was meant are refused", () => {
  for (const wrong of [{ readOnly: true }, { deny: ["!x"] }, { roots: [] }]) {
    assert.throws(() => registerTools(undefined, { roots: ["."], ...wrong }), /^TypeError: registerTools/);
  }
});
