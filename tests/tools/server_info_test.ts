import assert from "node:assert/strict";
import { scenario } from "../support/scenario.ts";

const artifact = (sub_action, more) => ({ action: "artifact", sub_action, ...more });

scenario("stats count calls, errors and the history", {}, async (t) => {
  await t.ok("write_file", { path: "a", content: "a" });
  await t.call("read_file", { path: "missing" });
  await t.ok("read_file", { path: "a" });
  await t.call("no_such_tool", {});
  const { data, text } = await t.ok("server_info", {});
  assert.deepEqual(data.tools.map(({ tool, calls, errors }) => [tool, calls, errors]), [["read_file", 2, 1], [
    "write_file",
    1,
    0,
  ]]);
  assert.ok(data.store_bytes > 0 && text.includes(`${data.store_bytes} bytes`));
});

scenario("every listed guide opens, and a wrong topic lists them", {}, async (t) => {
  const { topics } = (await t.ok("server_info", { action: "help" })).data;
  for (const topic of topics) assert.ok((await t.ok("server_info", { action: "help", topic })).data.guide);
  assert.match((await t.refused("server_info", { action: "help", topic: "x" }, "VALIDATION")).hint, /undo/);
});

scenario("an artifact is written as an ordinary change", { files: { "a.md": "old\r\n" } }, async (t) => {
  await t.refused("server_info", artifact("write", { path: "a.md" }), "VALIDATION");
  await t.ok("server_info", artifact("capture", { content: "é\nb\n" }));
  assert.deepEqual((await t.ok("server_info", artifact("info"))).data, { status: "ok", bytes: 5, lines: 2 });
  await t.refused("server_info", artifact("write", { path: "../outside/a" }), "NOT_ALLOWED");
  await t.ok("server_info", artifact("write", { path: "a.md" }));
  t.holds("a.md", "é\r\nb\r\n");
  await t.ok("backup", { action: "undo_last" });
  t.unchanged();
  await t.start({ flags: ["--readonly"] });
  await t.refused("server_info", artifact("write", { path: "a.md" }), "READONLY");
});
