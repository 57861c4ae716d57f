import assert from "node:assert/strict";
import { FOLDER, latin1, link, numberedLines } from "../../support/tree.ts";
import { twins } from "./twins.ts";

const PNG = latin1("\x89PNG\r\n\x1a\n" + "\0".repeat(2000));
const FILES = {
  "a.ts": "1\n2\n3\n",
  "B.md": "```\nfenced é\n```",
  "bom.txt": "\ufeffmarked\nline\n",
  "crlf.txt": "x\r\ny\r\n",
  "empty.txt": "",
  "long.txt": numberedLines(9000),
  ".gitignore": "*.ts\n",
  "d/e/b.ts": "b",
  "d/dot.png": PNG,
  "d.x": "x",
  "node_modules/m/i.ts": "m",
  bare: FOLDER,
  inside: link("a.ts"),
};

const edit = (path, ...pairs) => ({ path, edits: pairs.map(([oldText, newText]) => ({ oldText, newText })) });
const EXCLUDES = [[], ["e"], ["d"], ["*.ts"], ["**/*.ts"], ["d/**"], ["e/b.ts"], ["**/node_modules/**"], ["**/e"]];
const SAME = [
  ["list_allowed_directories", {}],
  ...["a.ts", "B.md", "bom.txt", "crlf.txt", "empty.txt", "long.txt", "inside"].flatMap((path) =>
    [{}, { head: 0 }, { head: 2 }, { head: 50 }, { tail: 1 }, { tail: 2 }, { tail: 50 }]
      .map((range) => ["read_text_file", { path, ...range }])
  ),
  ["read_file", { path: "a.ts" }],
  ["read_multiple_files", { paths: ["a.ts", "crlf.txt", "empty.txt"] }],
  ...["d/dot.png", "a.ts"].map((path) => ["read_media_file", { path }]),
  ...[".", "d", "bare"].flatMap((path) => [["list_directory", { path }], ["list_directory_with_sizes", { path }]]),
  ["list_directory_with_sizes", { path: ".", sortBy: "size" }],
  ...["a.ts", "d", "inside"].map((path) => ["get_file_info", { path }]),
  ...EXCLUDES.flatMap((excludePatterns) => [
    ["directory_tree", { path: ".", excludePatterns }],
    ["search_files", { path: ".", pattern: "**/*", excludePatterns }],
  ]),
  ...["*.ts", "**/*.ts", "**/*.{md,png}", "b.ts", "d/*", "d/**", "**", "[a-d].?", "b.MD"]
    .map((pattern) => ["search_files", { path: ".", pattern }]),
  ["edit_file", { ...edit("a.ts", ["2", "two"]), dryRun: true }],
  ["edit_file", edit("a.ts", ["2", "2"])],
  ["edit_file", edit("a.ts", ["2", "$&two"], ["two\n3", "end"])],
  ["edit_file", edit("B.md", ["é", "è"])],
  ["edit_file", edit("long.txt", ["line 500\n", ""], ["line 508\n", "near\n"], ["line 8000\n", "far\n"])],
  ["write_file", { path: "new.txt", content: "né\r\n" }],
  ["write_file", { path: "a.ts", content: "" }],
  ...["k/l", "d"].map((path) => ["create_directory", { path }]),
  ["move_file", { source: "new.txt", destination: "k/moved.txt" }],
  ["move_file", { source: "d", destination: "k/d" }],
];

twins("the same calls give the real server's results and files", FILES, async ({ ours, theirs, both }) => {
  const differing = [];
  for (const call of SAME) {
    const [mine, real] = await both(...call);
    assert.ok(!real.isError, JSON.stringify([call, real]));
    try {
      assert.deepEqual(mine, real);
    } catch ({ message }) {
      differing.push(`${JSON.stringify(call)}: ${message.slice(0, 900)}`);
    }
  }
  assert.equal(differing.join("\n"), "");
  assert.deepEqual(ours.snapshot(), theirs.snapshot());

  const shapeOf = ({ type, properties = {}, items, required, enum: choices }) => ({
    type,
    required,
    choices,
    items: items && shapeOf(items),
    properties: Object.entries(properties).map(([name, inner]) => [name, shapeOf(inner)]),
  });
  const catalogOf = ({ server }) =>
    server.tools.map((tool) => [tool.name, shapeOf(tool.inputSchema), tool.annotations.readOnlyHint]);
  assert.deepEqual(catalogOf(ours), catalogOf(theirs));
});

const AWKWARD = {
  "twice.txt": "a\na\n",
  "crlf.txt": "x\r\ny\r\n",
  "whole.txt": "x\r\n",
  "old.txt": Uint8Array.from([0xff, 0xfe, 0xe9, 0, 10, 0]),
  "ragged.py": "if a:\n    b\n    c\n",
  "dot.png": PNG,
  "text.png": "not a picture",
  "huge.txt": "123456789\n".repeat(450_000),
  ".env": "KEY=1\n",
  ".git/HEAD": "ref\n",
};

twins("each deliberate difference is one", AWKWARD, async ({ ours, theirs, both }) => {
  const codeOf = (result) => result.isError && JSON.parse(result.content[0].text).error.code;
  const refusedOnlyByUs = [
    ["AMBIGUOUS", "edit_file", edit("twice.txt", ["a", "b"])],
    ["VALIDATION", "edit_file", edit("twice.txt", ["", "b"])],
    ["NO_MATCH", "edit_file", edit("ragged.py", ["if a:\nb\n  c", "gone"])],
    ["ENCODING", "read_text_file", { path: "dot.png" }],
    ["TOO_LARGE", "read_text_file", { path: "huge.txt" }],
    ["SECRET_DENIED", "read_text_file", { path: ".env" }],
    ["NOT_ALLOWED", "write_file", { path: ".git/HEAD", content: "x" }],
    ["VALIDATION", "read_text_file", { path: "twice.txt", lines: 1 }],
  ];
  for (const [code, ...call] of refusedOnlyByUs) {
    const [mine, real] = await both(...call);
    assert.deepEqual([codeOf(mine), !!real.isError], [code, false], JSON.stringify(call));
  }
  ours.unchanged();

  const texts = async (...call) => (await both(...call)).map(({ content }) => content[0].text);
  const files = (name) => [ours.read(name), theirs.read(name)];
  await both("edit_file", edit("crlf.txt", ["x", "z"]));
  assert.deepEqual(files("crlf.txt"), ["z\r\ny\r\n", "z\ny\n"]);
  await both("write_file", { path: "whole.txt", content: "z\n" });
  assert.deepEqual(files("whole.txt"), ["z\r\n", "z\n"]);
  assert.deepEqual((await texts("read_text_file", { path: "old.txt" })).map((text) => text === "é\n"), [true, false]);
  const media = await both("read_media_file", { path: "text.png" });
  assert.deepEqual(media.map(({ content }) => content[0].type), ["resource", "image"]);
  const parents = await both("write_file", { path: "no/such/folder.txt", content: "x" });
  assert.deepEqual(parents.map(({ isError }) => !!isError), [false, true]);
  const negated = await texts("search_files", { path: ".", pattern: "!*.txt" });
  assert.deepEqual(negated.map((text) => text === "No matches found"), [true, false]);

  const [mine, real] = await both("read_text_file", { path: "absent" });
  assert.equal(codeOf(mine), "NOT_FOUND");
  assert.match(real.content[0].text, /^ENOENT/);
});
