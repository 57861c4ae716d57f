// The real server on a Linux mount that ignores letter case.
import assert from "node:assert/strict";
import fs from "node:fs";
import { add, UNDO } from "../journal/crash/support/changes.ts";
import { caselessDisk, obstacle, titled } from "../journal/crash/support/mounts.ts";
import { scenario } from "../support/scenario.ts";

const NO_DISK = obstacle("needs ntfs-3g and the right to mount", (folder) => {
  using _disk = caselessDisk(`${folder}/disk`, `${folder}/image`);
});

/** The body gets a scene whose root is such a disk, or holds one at `point`. */
function onCaselessDisk(name, { point = ".", files = {} }, body) {
  scenario(titled(name, NO_DISK), { start: false, ignore: Boolean(NO_DISK) }, async (t) => {
    using _disk = caselessDisk(t.at(point), `${t.base}/image`);
    t.write(files);
    await body(t);
  });
}

const files = { "Customers/x": "closed\n", "Été/y": "closed\n", ".env": "closed\n", ".git/config": "closed\n" };

onCaselessDisk("rules and built-in rules hold in every letter case", { files }, async (t) => {
  const { mtimeMs } = fs.statSync(t.root);
  await t.start({ flags: ["--deny=customers/", "--deny=ÉTÉ"] });
  for (const path of ["Customers/x", "CUSTOMERS/X", "été/y", ".GIT/Config"]) {
    await t.refused("read_file", { path }, "NOT_ALLOWED");
  }
  await t.refused("read_file", { path: ".ENV" }, "SECRET_DENIED");
  for (const path of ["cUstomers/new", ".Git/hooks/pre-commit"]) {
    await t.refused("write_file", { path, content: "x" }, "NOT_ALLOWED");
  }
  await t.refused("move_file", { source_path: "CUSTOMERS", dest_path: "open" }, "NOT_ALLOWED");
  assert.equal((await t.ok("search_files", { pattern: "closed", include_content: true })).data.status, "empty");
  assert.equal(fs.statSync(t.root).mtimeMs, mtimeMs, "the probe wrote in the root");
});

onCaselessDisk("an inner root and the server's files hold in every letter case", {
  files: { "Project/Vendor/a": "a\n", "Project/Logs/a": "a\n" },
}, async (t) => {
  const flags = [`--read-root=${t.at("PROJECT/Vendor")}`, `--log-dir=${t.at("project/Logs")}`];
  await t.start({ roots: [t.at("Project")], flags });
  for (const folder of ["Vendor", "vendor", "VENDOR"]) {
    const { error } = await t.call("write_file", { path: t.at(`Project/${folder}/a`), content: "b\n" });
    assert.match(error?.message ?? "written", /read-only/);
  }
  assert.equal((await t.call("read_file", { path: t.at("Project/LOGS/a") })).error?.code, "NOT_FOUND");
  assert.doesNotMatch((await t.ok("list_directory", { path: t.at("project") })).text, /logs/i);
});

onCaselessDisk("a disk inside a root ignores case, and the rest of the root does not", {
  point: "usb",
  files: { "usb/Customers/x": "closed\n", "Customers/x": "open\n" },
}, async (t) => {
  await t.start({ flags: ["--deny=customers/"] });
  await t.refused("read_file", { path: "usb/Customers/x" }, "NOT_ALLOWED");
  assert.match((await t.ok("read_file", { path: "Customers/x" })).text, /open/);
});

onCaselessDisk("a rule ignores case on a disk that is empty, or mounted after the start", {}, async (t) => {
  await t.start({ flags: ["--deny=customers/"] });
  await t.refused("write_file", { path: "Customers/x", content: "x" }, "NOT_ALLOWED");

  const root = `${t.base}/other`;
  fs.mkdirSync(`${root}/usb`, { recursive: true });
  await t.start({ roots: [root], flags: ["--deny=customers/", "--landlock=off"] });
  await t.ok("list_directory", { path: "usb" });
  using _late = caselessDisk(`${root}/usb`, `${t.base}/late-image`);
  t.write({ "../other/usb/Customers/x": "closed\n" });
  await t.refused("read_file", { path: "usb/Customers/x" }, "NOT_ALLOWED");
});

onCaselessDisk("a change sees two spellings as one file, and undo takes it back", {
  files: { "a.txt": "a\n", ".gitignore": "BUILD/\n", "build/out": "a\n" },
}, async (t) => {
  await t.start();
  const before = t.snapshot();
  await t.refused("apply_patch", { path: ".", patch: add("New.txt", "1") + add("NEW.txt", "2") }, "EXISTS");
  await t.ok("write_file", { path: "A.TXT", content: "b\n" });
  t.holds("a.txt", "b\n");
  await t.ok(...UNDO);
  assert.deepEqual(t.snapshot(), before);
  assert.doesNotMatch((await t.ok("search_files", { pattern: "ou*" })).text, /build\/out/);
});
