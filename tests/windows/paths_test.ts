import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { UNDER_WINE, undo, windowsScenario } from "./support.ts";

const files = { "Docs/ReadMe.txt": "one\n" };
const share = Deno.env.get("FENCEFS_TEST_SHARE");

const spellings = (full) => [
  full,
  full.replaceAll("\\", "/"),
  full.toLowerCase(),
  full.toUpperCase(),
  `\\\\?\\${full}`,
  pathToFileURL(full).href.replace(/(?<=\/[A-Z]):/, "%3A"),
  `/mnt/${full[0].toLowerCase()}${full.slice(2).replaceAll("\\", "/")}`,
];

windowsScenario("every spelling finds the file, and results have the disk's letter case", { files }, async (t) => {
  for (const path of [...spellings(t.at("Docs/ReadMe.txt")), "docs\\readme.TXT", "DOCS/README.txt"]) {
    const { data } = await t.ok("write_file", { path, content: "more\n", mode: "append" });
    assert.equal(data.path, "Docs/ReadMe.txt", path);
  }
  assert.deepEqual(Object.keys(t.snapshot()), Object.keys(t.initial));
});

windowsScenario("no spelling reaches outside the root", {}, async (t) => {
  for (const spelled of [...spellings(path.join(t.outside, "private.txt")), "..\\outside\\private.txt", "C:x"]) {
    await t.refused("read_file", { path: spelled }, "NOT_ALLOWED");
    await t.refused("write_file", { path: spelled, content: "x" }, "NOT_ALLOWED");
  }
});

windowsScenario("a root may be given in another spelling", { files, start: false }, async (t) => {
  for (const root of [t.root.toLowerCase().replaceAll("\\", "/"), `\\\\?\\${t.root}`]) {
    await t.start({ roots: [root] });
    const { data } = await t.ok("write_file", { path: t.at("Docs/ReadMe.txt"), content: root });
    assert.equal(data.path, "Docs/ReadMe.txt");
    t.holds("Docs/ReadMe.txt", root);
    assert.equal((await t.ok("security_policy")).data.fences.deno_permissions, true);
  }
});

windowsScenario("a whole drive may be a root, and still hides the store", { files, start: false }, async (t) => {
  await t.start({ roots: [path.parse(t.root).root] });
  await t.ok("edit_file", { path: t.at("Docs/ReadMe.txt"), old_text: "one", new_text: "two" });
  t.holds("Docs/ReadMe.txt", "two\n");
  assert.ok((await t.call("list_directory", { path: t.store.toUpperCase() })).error);
  await undo(t);
  t.unchanged();
});

windowsScenario("rules and built-in secrets ignore letter case", {
  files: { "Private/a.txt": "a", ".env": "KEY=1", ".git/HEAD": "ref" },
  flags: ["--deny=private"],
}, async (t) => {
  await t.refused("read_file", { path: "PRIVATE\\A.TXT" }, "NOT_ALLOWED");
  await t.refused("read_file", { path: ".ENV" }, "SECRET_DENIED");
  await t.refused("write_file", { path: "NEW.PEM", content: "x" }, "SECRET_DENIED");
  await t.refused("write_file", { path: ".GIT\\head", content: "x" }, "NOT_ALLOWED");
});

windowsScenario("device names, streams and a trailing dot or space are refused", { files }, async (t) => {
  const devices = ["nul", "con.txt", "Docs\\AUX"];
  const aliases = [":hidden", "::$DATA", ".", " "].map((ending) => `Docs\\ReadMe.txt${ending}`);
  for (const path of [...devices, ...aliases, "Docs.\\ReadMe.txt"]) {
    await t.refused("write_file", { path, content: "x" }, "NOT_ALLOWED");
    await t.refused("read_file", { path }, "NOT_ALLOWED");
  }
});

windowsScenario("a name that Windows cannot hold is never reported as a failing disk", {}, async (t) => {
  for (const path of ["what?.txt", "*.txt", "a|b/c.txt"]) {
    for (const [tool, args] of [["read_file", { path }], ["write_file", { path, content: "x" }]]) {
      const { error } = await t.call(tool, args);
      assert.match(error.code, /^(NOT_FOUND|NOT_ALLOWED|VALIDATION)$/, error.message);
    }
  }
  t.unchanged();
});

windowsScenario("a path over 260 characters is written, found, trashed and brought back", {
  lacking: UNDER_WINE && "real paths of that length, which Wine cannot resolve",
}, async (t) => {
  const path = `${"a-folder-with-a-long-name/".repeat(12)}file.txt`;
  await t.ok("write_file", { path, content: "one\n" });
  await t.ok("edit_file", { path, old_text: "one", new_text: "two" });
  const { data } = await t.ok("search_files", { pattern: "two", include_content: true });
  assert.deepEqual(data.matches.map((match) => match.path), [path]);
  await t.ok("delete_file", { path: "a-folder-with-a-long-name" });
  await undo(t);
  t.holds(path, "two\n");
  await undo(t);
  await undo(t);
  t.unchanged();
});

windowsScenario("a root on a share works, and is reported as outside Deno's permissions", {
  start: false,
  lacking: !share && "a writable share in FENCEFS_TEST_SHARE",
}, async (t) => {
  const root = path.join(share, path.basename(t.base));
  fs.mkdirSync(root);
  try {
    await t.start({ roots: [root] });
    const { data } = await t.ok("security_policy");
    assert.deepEqual(data.fences, { deno_permissions: false, landlock: false });
    assert.match(data.notes.join("\n"), /permissions are off/);
    await t.ok("write_file", { path: path.join(root, "a.txt"), content: "shared" });
    assert.equal(fs.readFileSync(path.join(root, "a.txt"), "utf8"), "shared");
    await t.refused("read_file", { path: path.join(t.outside, "private.txt") }, "NOT_ALLOWED");
  } finally {
    fs.rmSync(root, { recursive: true });
  }
});

windowsScenario("a junction does not lead out of the root", {
  lacking: UNDER_WINE && "junctions, which Wine cannot make",
}, async (t) => {
  fs.symlinkSync(t.outside, t.at("out"), "junction");
  await t.refused("read_file", { path: "out/private.txt" }, "NOT_ALLOWED");
  await t.refused("write_file", { path: "out/new.txt", content: "x" }, "NOT_ALLOWED");
  await t.ok("delete_file", { path: "out", permanent: true });
  t.unchanged();
});
