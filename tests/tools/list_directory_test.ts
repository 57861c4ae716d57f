import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { scenario } from "../support/scenario.ts";
import { FOLDER, link, PIPE } from "../support/tree.ts";

const ON_WINDOWS = Deno.build.os === "windows";
const files = { ".gitignore": "out\n", "out/x.log": "", "src/deep/b.ts": "", "src/a.ts": "x".repeat(1536) };
const names = ({ data }) => data.entries.map(({ name }) => name);

scenario("the workspace is listed in order, ignored entries included, in every format", { files }, async (t) => {
  const { text, data } = await t.ok("list_directory", {});
  assert.equal(text, ".: 3 entries\n.gitignore (4 B)\nout/\nsrc/");
  assert.deepEqual(data.entries.map(({ type, size }) => [type, size]), [["file", 4], ["dir", undefined], [
    "dir",
    undefined,
  ]]);
  assert.deepEqual(JSON.parse((await t.ok("list_directory", { output_format: "json" })).text), data);
  const sizes = await t.ok("list_directory", { path: "src", output_format: "sizes" });
  assert.match(sizes.text, /^ +1536 \d{4}-\d\d-\d\dT[\d:]{8}Z a\.ts$/m);
});

scenario("a tree is drawn to its depth, without what is excluded", { files }, async (t) => {
  const { text } = await t.ok("list_directory", { output_format: "tree", exclude: [".*"] });
  assert.equal(text, ".: 5 entries\n├── out/\n│   └── x.log (0 B)\n└── src/\n    ├── a.ts (1.5 KB)\n    └── deep/");
  const deep = await t.ok("list_directory", { max_depth: 3, exclude: ["out/", "src/*.ts"] });
  assert.deepEqual(names(deep), [".gitignore", "src", "src/deep", "src/deep/b.ts"]);
});

scenario("pages fit both limits, and neither skip nor repeat", {
  files: Object.fromEntries(Array.from({ length: 120 }, (_, n) => [`${1000 + n}${"é".repeat(n < 60 ? 0 : 60)}`, ""])),
  flags: ["--max-response-size=4KB", "--max-list-items=30"],
}, async (t) => {
  for (const output_format of ["compact", "json", "tree", "sizes"]) {
    const seen = [];
    for (let next = { next_offset: 0 }; next;) {
      const result = await t.ok("list_directory", { output_format, offset: next.next_offset });
      for (const form of [result.text, JSON.stringify(result.data)]) assert.ok(Buffer.byteLength(form) <= 4096);
      assert.ok(result.data.entries.length <= 30);
      seen.push(...names(result));
      assert.equal(result.data.hidden_count ?? 0, 120 - seen.length);
      next = result.data.continuation;
      if (next) assert.match(result.text, new RegExp(`offset(=|":)${seen.length}`));
    }
    assert.deepEqual(seen, Object.keys(t.initial).sort());
  }
});

scenario("a protected folder is named and not opened", {
  files: { "keys/inner": "" },
  flags: ["--deny=keys"],
}, async (t) => {
  assert.match((await t.ok("list_directory", { output_format: "tree" })).text, /keys\/ \(not listed: protected\)$/);
  await t.refused("list_directory", { path: "keys" }, "NOT_ALLOWED");
});

scenario(
  "an empty folder, a file and a missing folder each get their answer",
  { files: { e: FOLDER, f: "" } },
  async (t) => {
    assert.equal((await t.ok("list_directory", { path: "e" })).data.status, "empty");
    assert.match((await t.refused("list_directory", { path: "f" }, "VALIDATION")).hint, /read_file/);
    await t.refused("list_directory", { path: "gone" }, "NOT_FOUND");
  },
);

scenario("links are not followed, and odd entries cannot break a listing (POSIX)", {
  files: { "a\nb": "", out: link("../outside"), pipe: PIPE },
  ignore: ON_WINDOWS,
}, async (t) => {
  const { text } = await t.ok("list_directory", { output_format: "tree" });
  assert.deepEqual(text.split("\n").slice(1), [
    '├── "a\\nb" (0 B)',
    "├── out (link, not followed)",
    "└── pipe (pipe, socket or device)",
  ]);
});
