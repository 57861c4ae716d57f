import assert from "node:assert/strict";
import fs from "node:fs";
import { scenario } from "../../support/scenario.ts";
import { latin1, link } from "../../support/tree.ts";

const request = (operations, more) => ["batch_operations", { request: { operations, ...more } }];
const pipeline = (steps, more) => ["batch_operations", { pipeline: { steps, ...more } }];
const rename = (mode, more) => ["batch_operations", { rename: { path: ".", mode, ...more } }];
const names = (t) => Object.keys(t.snapshot());

scenario(
  "every kind of operation runs in order, as one step of undo",
  { files: { a: "k k\r\n", gone: "" } },
  async (t) => {
    const operations = [
      { type: "create_dir", path: "empty" },
      { type: "copy", source_path: "a", dest_path: "d/b" },
      { type: "search_and_replace", path: "d/b", old_text: "k", new_text: "j" },
      { type: "move", source: "d", destination: "e" },
      { type: "write", path: "a", content: "x\n" },
      { type: "edit", path: "a", old_text: "x", new_text: "y" },
      { type: "delete", path: "gone" },
    ];
    assert.equal((await t.ok(...request(operations, { validate_only: true }))).data.status, "simulated");
    t.unchanged();
    await t.ok(...request(operations));
    assert.deepEqual([names(t), t.read("a"), t.read("e/b")], [["a", "e", "e/b", "empty"], "y\r\n", "j j\r\n"]);
    await t.ok("backup", { action: "undo_last" });
    t.unchanged();
  },
);

scenario(
  "a failure names its operation, and atomic: false drops just that one",
  { files: { a: "1", b: "2" } },
  async (t) => {
    const operations = [
      { type: "write", path: "c", content: "3" },
      { type: "move", source: "a", destination: "b/below" },
      { type: "delete" },
      { type: "edit", path: "a", old_text: "1", new_text: "one" },
    ];
    assert.equal((await t.refused(...request(operations), "EXISTS")).index, 1);
    const { data } = await t.ok(...request(operations, { atomic: false }));
    assert.deepEqual([data.status, data.failed.map(({ code }) => code)], ["partial", ["EXISTS", "VALIDATION"]]);
    assert.deepEqual([names(t), t.read("a")], [["a", "b", "c"], "one"]);
  },
);

scenario("each operation may carry the hash that was read", { files: { a: "1 2" } }, async (t) => {
  const { content_hash } = (await t.ok("read_file", { path: "a" })).data;
  const operations = ["1", "2"].map((old_text) => ({
    type: "edit",
    path: "a",
    old_text,
    new_text: "x",
    expected_hash: content_hash,
  }));
  await t.ok(...request(operations));
  await t.refused(...request(operations), "OCC_MISMATCH");
});

scenario(
  "a link that a batch moves still leads nowhere outside",
  { files: { door: link("../outside") } },
  async (t) => {
    const operations = [{ type: "move", source: "door", destination: "d" }, {
      type: "write",
      path: "d/x",
      content: "x",
    }];
    await t.refused(...request(operations), "NOT_ALLOWED");
  },
);

scenario("extract moves the very bytes, and adds to a file only on request", {
  files: { a: latin1("1\ncaf\xe9\r\n3\n4\n"), b: "x\r\ny" },
}, async (t) => {
  const extract = (destination, end_line, more) =>
    request([{ type: "extract", source: "a", destination, start_line: 2, end_line, ...more }]);
  await t.ok(...extract("new", 3));
  t.holds("new", latin1("caf\xe9\r\n3\n"));
  await t.refused(...extract("b", 2), "EXISTS");
  await t.ok(...extract("b", 2, { append: true }));
  assert.deepEqual([t.read("a"), t.read("b")], ["1\n", "x\r\ny\r\n4\r\n"]);
});

const CODE = { "src/a.ts": "foo foo\nbar\n", "src/b.ts": "foo\n", "c.md": "bar\n" };
const search = (id, pattern, more) => ({ id, action: "search", params: { pattern, ...more } });

scenario("a pipeline's search sees what its earlier steps did", { files: CODE }, async (t) => {
  const { data } = await t.ok(...pipeline([
    search("foo", "foo"),
    {
      id: "edit",
      action: "edit",
      input_from: "foo",
      params: { old_text: "foo", new_text: "n{{foo.count}}{{x.count}}" },
    },
    { action: "rename", params: { files: "{{edit.files}}", destination: "lib" } },
    search("gone", "foo"),
    search("moved", "n3", { path: "lib" }),
  ]));
  assert.deepEqual(data.steps.slice(3).map(({ files }) => files), [[], ["lib/a.ts", "lib/b.ts"]]);
  t.holds("lib/b.ts", "n3{{x.count}}\n");
});

scenario("a pipeline merges, reads, counts, compares and transforms", { files: CODE }, async (t) => {
  const { steps } = (await t.ok(...pipeline([
    search("foo", "foo"),
    search("bar", "bar"),
    { id: "both", action: "merge", input_from_all: ["foo", "bar"], params: { mode: "intersection" } },
    { action: "aggregate", input_from_all: ["foo", "bar"] },
    { action: "read_ranges", input_from: "both", params: { start_line: 2, end_line: 9 } },
    { action: "count_occurrences", input_from: "both", params: { pattern: "o" } },
    { action: "diff", params: { file_a: "src/b.ts", file_b: "c.md" } },
    { action: "copy", input_from: "both", params: { destination: "kept" } },
    { action: "regex_transform", input_from: "both", params: { patterns: [{ pattern: "f(o+)", replacement: "z$1" }] } },
    { action: "multi_edit", input_from: "both", params: { edits: [{ oldText: "bar", newText: "baz" }] } },
    { action: "delete", params: { path: "c.md" } },
  ]))).data;
  assert.deepEqual([steps[2].files, steps[3].count, steps[4].content, steps[5].count], [
    ["src/a.ts"],
    5,
    "src/a.ts:\nbar\n",
    4,
  ]);
  assert.match(steps[6].content, /-foo\n\+bar/);
  assert.deepEqual([t.read("kept/a.ts"), t.read("src/a.ts"), t.exists("c.md")], [
    CODE["src/a.ts"],
    "zoo zoo\nbaz\n",
    false,
  ]);
});

scenario("conditions choose the steps that run", { files: CODE }, async (t) => {
  const conditions = [
    [{ type: "has_matches", step_ref: "foo" }, true],
    [{ type: "no_matches", step_ref: "foo" }, false],
    [{ type: "count_gt", step_ref: "foo", value: 3 }, false],
    [{ type: "count_lt", step_ref: "foo", value: "4" }, true],
    [{ type: "count_eq", step_ref: "foo", value: 3 }, true],
    [{ type: "step_succeeded", step_ref: "bad" }, false],
    [{ type: "step_failed", step_ref: "bad" }, true],
    [{ type: "file_exists", path: "c.md" }, true],
    [{ type: "file_not_exists", path: "c.md" }, false],
  ];
  const bad = { id: "bad", action: "delete", params: { files: ["c.md", "absent"] } };
  const steps = [
    search("foo", "foo"),
    bad,
    ...conditions.map(([condition]) => ({ ...search(undefined, "x"), condition })),
  ];
  await t.refused(...pipeline(steps), "NOT_FOUND");
  const { data } = await t.ok(...pipeline(steps, { stop_on_error: false }));
  assert.deepEqual(data.steps.slice(2).map(({ status }) => status === "ok"), conditions.map(([, runs]) => runs));
  t.unchanged();
});

scenario("a batch that is unclear is explained", {}, async (t) => {
  for (
    const call of [
      ["batch_operations", {}],
      pipeline([{ action: "delete", input_from: "later" }, search("later", "x")]),
      pipeline([search("twin", "x"), search("twin", "y")]),
      pipeline([{ action: "delete" }]),
      pipeline([search("s", "x", { patern: "y" })]),
      pipeline(Array.from({ length: 21 }, () => search(undefined, "x"))),
    ]
  ) await t.refused(...call, "VALIDATION");
});

scenario(
  "each rename mode gives the names that it promises",
  { files: { "Ab.txt": "", "c.md": "", "d/e.txt": "" } },
  async (t) => {
    for (
      const [mode, more, expected] of [
        ["find_replace", { find: ".txt", replace: "$&", recursive: true }, "Ab$& c.md d/e$&"],
        ["regex_rename", { pattern: "^(.)(.)\\.", replace: "$2$1." }, "bA.txt c.md d/e.txt"],
        ["add_prefix", { prefix: "x", file_pattern: "*.md" }, "Ab.txt d/e.txt xc.md"],
        ["add_suffix", { suffix: "_1" }, "Ab_1.txt c_1.md d/e.txt"],
        ["number_files", { start_number: 9, padding: 2 }, "09_Ab.txt 10_c.md d/e.txt"],
        ["change_extension", { extension: "rst" }, "Ab.rst c.rst d/e.txt"],
        ["to_lowercase", {}, "ab.txt c.md d/e.txt"],
        ["to_uppercase", {}, "AB.TXT C.MD d/e.txt"],
      ]
    ) {
      await t.ok(...rename(mode, more));
      assert.equal(names(t).filter((name) => name !== "d").join(" "), expected);
      await t.ok("backup", { action: "undo_last" });
    }
    await t.refused(...rename("add_prefix", { prefix: "../" }), "VALIDATION");
    await t.refused(...rename("regex_rename", { pattern: ".+", replace: "same" }), "EXISTS");
    await t.ok(...rename("to_uppercase", { preview: true }));
    t.unchanged();
  },
);

scenario("a rename may give a file the name that another gives up", { files: { a: "1", xa: "2" } }, async (t) => {
  await t.ok(...rename("add_prefix", { prefix: "x" }));
  assert.deepEqual([fs.readdirSync(t.root).sort(), t.read("xa"), t.read("xxa")], [["xa", "xxa"], "1", "2"]);
});

scenario("a new folder is reported beside a file whose name only starts like it", {}, async (t) => {
  const operations = [{ type: "create_dir", path: "doc" }, { type: "write", path: "docs/a", content: "" }];
  const paths = async (call) => (await t.ok(...call)).data.files?.map(({ path }) => path.replace("\\", "/"));
  assert.deepEqual(await paths(request(operations)), ["doc", "docs/a"]);
  assert.deepEqual(await paths(["backup", { action: "undo_last" }]), ["docs/a", "doc"]);
});

scenario("a pipeline's multi_edit names the file that it does not fit", { files: CODE }, async (t) => {
  const params = { files: ["src/a.ts", "src/b.ts"], edits: [{ old_text: "bar", new_text: "baz" }] };
  const { message } = await t.refused(...pipeline([{ action: "multi_edit", params }]), "NO_MATCH");
  assert.match(message, /b\.ts/);
});

scenario("an operation that fails halfway leaves nothing behind", { files: { a: "1\n2\n", b: "b\n" } }, async (t) => {
  await t.ok("write_file", { path: "locked", content: "x\ny\n" });
  Deno.chmodSync(t.at("locked"), 0o444);
  const extract = { type: "extract", source: "locked", start_line: 1, end_line: 1 };
  const operations = [
    { type: "edit", path: "a", old_text: "1", new_text: "one" },
    { ...extract, destination: "new/part" },
    { ...extract, destination: "a", append: true },
    { type: "edit", path: "a", old_text: "2\n", new_text: "two\n" },
    { type: "write", path: "new", content: "a file" },
  ];
  const { data } = await t.ok(...request(operations, { atomic: false }));
  assert.deepEqual(data.failed.map(({ index }) => index), [1, 2]);
  assert.deepEqual(data.files.map(({ path }) => path), ["a", "new"]);
  assert.deepEqual([t.read("a"), t.read("new"), t.read("locked")], ["one\ntwo\n", "a file", "x\ny\n"]);
});
