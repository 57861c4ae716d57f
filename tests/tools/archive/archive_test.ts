import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { gzipSync } from "node:zlib";
import { unzipSync, zipSync } from "fflate";
import iconv from "iconv-lite";
import { tar } from "../../support/archives.ts";
import { scenario } from "../../support/scenario.ts";
import { snapshot } from "../../support/tree.ts";

const zip = (files, options) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])), options),
  );
const extract = (path, more) => ({ action: "extract", path, dest_path: "out", ...more });
const read = async (t, path, member) => (await t.ok("read_file", { path, member })).data.content;

const TREE = {
  "d/a.txt": "aardvark\n",
  "d/sub/Zoë 日本.txt": "two\n",
  [`d/${"long".repeat(30)}.txt`]: "",
  "b.txt": "B",
};

scenario("an archive of each format is made, read, extracted and undone", { files: TREE }, async (t) => {
  for (const name of ["a.zip", "a.tar", "a.tar.gz"]) {
    await t.ok("archive", { action: "create", paths: ["d", "b.txt"], dest_path: name });
    await t.refused("archive", { action: "create", paths: ["d"], dest_path: name }, "EXISTS");
    assert.match(await read(t, name), /^d\/\nd\/a\.txt\t9 B\t\d{4}-/);
    assert.equal(await read(t, name, "./d/sub/Zoë 日本.txt"), "two\n");
    assert.match((await t.refused("read_file", { path: name, member: "d/a.tx" }, "NOT_FOUND")).hint, /d\/a\.txt/);
    await t.refused("read_file", { path: name, member: "d" }, "NOT_A_FILE");
    const { data } = await t.ok("search_files", { pattern: "nothing", include_content: true });
    assert.match(data.note, /Did not open 1 archive/);

    await t.ok("archive", extract(name, { members: ["sub"] }));
    assert.deepEqual([t.exists("out/d/sub/Zoë 日本.txt"), t.exists("out/b.txt")], [true, false]);
    await t.refused("archive", extract(name), "EXISTS");
    await t.refused("archive", extract(name, { members: ["*.md"] }), "NOT_FOUND");
    await t.ok("archive", extract(name, { overwrite: true }));
    for (const [file, text] of Object.entries(TREE)) t.holds(`out/${file}`, text);
    for (const _ of [1, 2, 3]) await t.ok("backup", { action: "undo_last" });
    t.unchanged();
  }
});

scenario("a damaged archive, or one that leaves its folder, changes nothing", {}, async (t) => {
  const flipped = (bytes, at) => Buffer.from(bytes.map((byte, index) => index === at ? byte ^ 1 : byte));
  const stored = zip({ "a.txt": "aardvark" }, { level: 0 });
  const gzipped = gzipSync(tar({ "a.txt": "aardvark" }));
  const damaged = {
    "sum.zip": flipped(stored, stored.indexOf("aardvark")),
    "cut.zip": stored.subarray(0, 60),
    "sum.tgz": flipped(gzipped, gzipped.length - 6),
    "cut.tgz": gzipped.subarray(0, -4),
    "cut.tar": tar({ "a.txt": "a".repeat(2000) }).subarray(0, 1000),
  };
  t.write(damaged);
  for (const path of Object.keys(damaged)) {
    assert.match((await t.refused("archive", extract(path), "ENCODING")).message, /damaged/);
    await t.refused("read_file", { path, member: "a.txt" }, "ENCODING");
  }
  for (const name of ["../b.txt", "a/../../b.txt", "..\\b.txt", t.at("b.txt")]) {
    t.write({ "a.zip": zip({ "a.txt": "A", [name]: "B" }) });
    await t.refused("archive", extract("a.zip"), "NOT_ALLOWED");
  }
  const locked = Buffer.from(stored);
  for (const flags of [6, stored.indexOf("PK\x01\x02") + 8]) locked[flags] |= 1;
  t.write({ "a.zip": locked });
  assert.match((await t.refused("archive", extract("a.zip"), "ENCODING")).message, /password/);

  const name = iconv.encode("日本語のメモです.txt", "shift_jis");
  const placeholder = "x".repeat(name.length);
  const legacy = zip({ [placeholder]: "memo" }).toString("latin1").replaceAll(placeholder, name.toString("latin1"));
  t.write({ "a.zip": Buffer.from(legacy, "latin1") });
  assert.equal(await read(t, "a.zip", "日本語のメモです.txt"), "memo");
});

scenario("rules and secrets hold for members", {
  files: {
    "d/.env": "TOKEN=1",
    "d/a.txt": "A",
    "old/a.zip": zip({ ".env": "TOKEN=1", "customers/list.txt": "names", "a.txt": "A" }),
  },
  start: false,
}, async (t) => {
  fs.writeFileSync(
    `${t.base}/rules.json`,
    JSON.stringify({ version: 1, rules: [{ pattern: "/customers/", level: "hidden" }] }),
  );
  await t.start({ flags: [`--file-security-config=${t.base}/rules.json`] });
  assert.match(await read(t, "old/a.zip"), /^\.env\tprotected\na\.txt\t[^\n]*\n$/);
  await t.refused("read_file", { path: "old/a.zip", member: ".env" }, "SECRET_DENIED");
  await t.refused("read_file", { path: "old/a.zip", member: "customers/list.txt" }, "NOT_FOUND");
  await t.refused("archive", extract("old/a.zip", { members: [".env"] }), "SECRET_DENIED");
  const { data, text } = await t.ok("archive", extract("old/a.zip"));
  assert.deepEqual([data.status, fs.readdirSync(t.at("out")), text.includes("customers")], [
    "partial",
    ["a.txt"],
    false,
  ]);

  const made = await t.ok("archive", { action: "create", paths: ["d"], dest_path: "d/new.zip" });
  assert.equal(made.data.status, "partial");
  assert.deepEqual(Object.keys(unzipSync(fs.readFileSync(t.at("d/new.zip")))), ["d/", "d/a.txt"]);
});

scenario("links and modes are kept, and no link leads a member out", { posix: "links and tar" }, async (t) => {
  const link = (target) => ({ type: "2", target });
  t.write({
    "a.tar": tar({
      "d/run.sh": { text: "echo", mode: 0o4777 },
      "d/soft": link("run.sh"),
      "d/hard": { type: "1", target: "d/run.sh" },
    }),
  });
  await t.ok("archive", extract("a.tar"));
  assert.deepEqual([fs.readlinkSync(t.at("out/d/soft")), t.read("out/d/hard")], ["run.sh", "echo"]);
  assert.equal(fs.statSync(t.at("out/d/run.sh")).mode & 0o7777, 0o755);

  await t.ok("archive", { action: "create", paths: ["out/d"], dest_path: "b.tgz" });
  await t.ok("archive", { action: "create", paths: ["out/d"], dest_path: "b.zip" });
  await t.ok("archive", extract("b.zip", { dest_path: "unzipped" }));
  fs.mkdirSync(t.at("untarred"));
  execFileSync("tar", ["xf", "../b.tgz"], { cwd: t.at("untarred") });
  for (const folder of ["unzipped", "untarred"]) assert.deepEqual(snapshot(t.at(folder)), snapshot(t.at("out")));

  fs.symlinkSync("../untarred", t.at("out/away"));
  for (const members of [{ "away/x": "X" }, { up: link(".."), "up/x": "X" }, { b: link("a/.."), a: link(".") }]) {
    t.write({ "c.tar": tar(members) });
    await t.refused("archive", extract("c.tar"), "NOT_ALLOWED");
  }
});

scenario(
  "an archive or a document is the same after an approval as before",
  { files: TREE, start: false },
  async (t) => {
    let asked = 0;
    async function elicit() {
      // Long enough for a time in the bytes to differ.
      if (asked++ === 0) await new Promise((resolve) => setTimeout(resolve, 1100));
      return { action: "accept", content: {} };
    }
    await t.start({ flags: ["--confirm=writes"], elicit });
    await t.ok("archive", { action: "create", paths: ["d"], dest_path: "a.zip" });
    await t.ok("archive", { action: "create", paths: ["d"], dest_path: "a.tgz" });
    await t.ok("archive", extract("a.tgz"));
    await t.ok("write_file", { path: "a.docx", mode: "document", content: "One" });
    await t.ok("edit_file", { path: "a.docx", old_text: "One", new_text: "Two" });
    assert.equal(asked, 5);
  },
);
