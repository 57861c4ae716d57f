import assert from "node:assert/strict";
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { scenario } from "../support/scenario.ts";
import { link } from "../support/tree.ts";

scenario("a folder whose name only starts like the root is outside it", {
  files: { "../root-2/a.txt": "sibling" },
}, async (t) => {
  await t.refused("read_file", { path: `${t.root}-2/a.txt` }, "NOT_ALLOWED");
  await t.refused("write_file", { path: "sub/../../root-2/b.txt", content: "x" }, "NOT_ALLOWED");
});

scenario("every kind of link out is refused, whether or not its target exists", {
  files: {
    direct: link("../outside/private.txt"),
    "deep/folder": link("../../outside"),
    chained: link("direct"),
    dangling: link("../outside/not/yet.txt"),
  },
}, async (t) => {
  for (const path of ["direct", "deep/folder/private.txt", "chained", "dangling", "deep/folder/absent"]) {
    await t.refused("read_file", { path }, "NOT_ALLOWED");
    await t.refused("write_file", { path, content: "x" }, "NOT_ALLOWED");
  }
});

scenario("a write through a dangling link inside the root makes its target", {
  files: { alias: link("made/later.txt") },
}, async (t) => {
  assert.equal((await t.ok("write_file", { path: "alias", content: "x" })).data.path, "made/later.txt");
  assert.equal(t.read("alias"), "x");
});

scenario("a path that starts outside and leads inside is allowed", {
  files: { "sub/a.txt": "inside", "../shortcut": link("root/sub"), detour: link("../shortcut/a.txt") },
}, async (t) => {
  for (const path of [`${t.base}/shortcut/a.txt`, "detour"]) {
    assert.equal((await t.ok("read_file", { path })).data.content, "inside");
  }
  await t.ok("write_file", { path: `${t.base}/shortcut/new/b.txt`, content: "b" });
  t.holds("sub/new/b.txt", "b");
});

scenario("a .. in a link's target climbs from where the link before it leads", {
  files: {
    "a/b/keep": "",
    "a/f": "inner",
    f: "outer",
    deep: link("a/b"),
    up: link("deep/../f"),
    around: link("../outside/../root/deep/./../b/../f"),
    here: link("."),
    out: link("here/../f"),
    loop: link("loop/../f"),
  },
  posix: "Windows drops a .. before it looks at links",
}, async (t) => {
  for (const path of ["up", "around"]) assert.equal((await t.ok("read_file", { path })).data.content, t.read(path));
  await t.refused("write_file", { path: "out", content: "x" }, "NOT_ALLOWED");
  await t.refused("read_file", { path: "loop" }, "IO");
});

scenario("a loop of links gets an answer", { files: { a: link("b"), b: link("a") } }, async (t) => {
  assert.match((await t.refused("read_file", { path: "a" }, "IO")).message, /loop/);
});

scenario(
  "a file URL and an alias name the same file",
  { files: { "my docs/a#1.txt": "found" }, start: false },
  async (t) => {
    await t.start({ flags: [`--alias=Docs=${t.at("my docs")}`] });
    for (const path of [pathToFileURL(t.at("my docs/a#1.txt")).href, "Docs/a#1.txt"]) {
      assert.equal((await t.ok("read_file", { path })).data.content, "found");
    }
  },
);

scenario("an empty path and a NUL are explained", {}, async (t) => {
  for (const path of ["", "a\0b"]) await t.refused("write_file", { path, content: "x" }, "VALIDATION");
});

scenario("a store inside a root looks absent", { start: false }, async (t) => {
  await t.start({ store: t.at("store") });
  await t.ok("write_file", { path: "a.txt", content: "x" });
  assert.ok(fs.existsSync(t.at("store/journal.db")));
  assert.deepEqual((await t.ok("list_directory")).data.entries.map((entry) => entry.name), ["a.txt"]);
  for (const path of ["store", "store/journal.db", "stor"]) {
    const { error } = await t.call("get_file_info", { path });
    assert.deepEqual([error.code, error.near], ["NOT_FOUND", undefined]);
  }
});

scenario("a refusal does not offer a root that is unavailable", { start: false }, async (t) => {
  await t.start({ roots: [t.at("missing")] });
  const { hint } = await t.refused("read_file", { path: t.outside }, "NOT_ALLOWED");
  assert.match(hint, /^No root is available/);
});
