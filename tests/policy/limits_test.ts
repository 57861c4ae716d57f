import assert from "node:assert/strict";
import { TOOLS } from "../../src/tools/catalog.ts";
import { scenario } from "../support/scenario.ts";

const files = { "a.txt": "old\n", "b.txt": "b\n" };
const YES = { action: "accept", content: {} };
const EDIT = ["edit_file", { path: "a.txt", old_text: "old", new_text: "new" }];

scenario("--confirm=destructive asks before deletes and overwrites only", { files, start: false }, async (t) => {
  const asked = [];
  await t.start({ flags: ["--confirm=destructive"], elicit: ({ message }) => (asked.push(message), YES) });
  await t.ok(...EDIT);
  await t.ok("write_file", { path: "c.txt", content: "c\n" });
  await t.ok("move_file", { source_path: "c.txt", dest_path: "d.txt" });
  await t.ok("delete_file", { path: "b.txt", dry_run: true });
  assert.deepEqual(asked, []);
  await t.ok("write_file", { path: "a.txt", content: "whole\n" });
  await t.ok("delete_file", { path: "b.txt" });
  await t.ok("backup", { action: "purge_trash", older_than_days: 0, dry_run: false });
  assert.equal(asked.length, 3);
  [/overwritten a\.txt[^]*-new\n\+whole/, /trashed b\.txt/, /for good[^]*b\.txt/].forEach((shown, at) =>
    assert.match(asked[at], shown)
  );
});

scenario("only the person can approve", { files, start: false }, async (t) => {
  const flags = ["--confirm=writes"];
  await t.start({ flags });
  await t.refused(EDIT[0], { ...EDIT[1], force: true }, "APPROVAL_REQUIRED");
  for (const action of ["decline", "cancel"]) {
    await t.start({ flags, elicit: () => ({ action }) });
    await t.refused(...EDIT, "APPROVAL_DENIED");
  }
});

scenario("undo in an ask root needs approval too", { files, start: false }, async (t) => {
  let answer = YES;
  await t.start({ roots: [], flags: [`--ask-root=${t.root}`], elicit: () => answer });
  await t.ok(...EDIT);
  answer = { action: "decline" };
  await t.refused("backup", { action: "undo_last" }, "APPROVAL_DENIED");
});

scenario("other changes go on while a person is asked, and a file that changed meanwhile is a conflict", {
  files,
  start: false,
}, async (t) => {
  const elicit = async () => {
    await t.ok("edit_file", { path: "a.txt", old_text: "\n", new_text: " and more\n" });
    return YES;
  };
  await t.start({ flags: ["--confirm=destructive"], elicit });
  for (const [tool, args] of [["write_file", { path: "a.txt", content: "x" }], ["delete_file", { path: "a.txt" }]]) {
    assert.equal((await t.call(tool, args)).error?.code, "CONFLICT");
  }
  t.holds("a.txt", "old and more and more\n");
});

scenario("the budget counts applied changes only, even when they come at once", {
  files,
  flags: ["--mutation-budget=2"],
}, async (t) => {
  await t.ok(EDIT[0], { ...EDIT[1], dry_run: true });
  await t.refused(EDIT[0], { ...EDIT[1], old_text: "absent" }, "NO_MATCH");
  const results = await Promise.all([1, 2, 3, 4].map((n) => t.call("write_file", { path: `n${n}`, content: "x" })));
  assert.deepEqual(results.map(({ error }) => error?.code), [
    undefined,
    undefined,
    "BUDGET_EXCEEDED",
    "BUDGET_EXCEEDED",
  ]);
  await t.ok("read_file", { path: "a.txt" });
});

scenario(
  "--readonly hides the tools that only change things, and is checked first",
  { files, flags: ["--readonly"] },
  async (t) => {
    const listed = t.server.tools.map(({ name }) => name);
    for (const { name } of TOOLS.filter(({ changes }) => changes === "always")) {
      assert.ok(!listed.includes(name));
      await t.refused(name, { path: "../outside/x", nonsense: 1 }, "READONLY");
    }
    for (
      const action of [
        "undo_last",
        "redo",
        "restore",
        "rollback",
        "checkpoint",
        "restore_trash",
        "purge_trash",
        "cleanup",
      ]
    ) {
      await t.refused("backup", { action }, "READONLY");
    }
    await t.ok("backup", { action: "list" });
    assert.equal((await t.ok("analyze_operation", { operation: "delete", path: "a.txt" })).data.status, "simulated");
  },
);

scenario(
  "a disabled tool is neither listed nor callable",
  { files, flags: ["--disable-tools=delete_file"] },
  async (t) => {
    assert.ok(!t.server.tools.some(({ name }) => name === "delete_file"));
    await t.refused("delete_file", { path: "a.txt" }, "TOOL_UNAVAILABLE");
  },
);
