import assert from "node:assert/strict";
import { scenario } from "../support/scenario.ts";
import { link } from "../support/tree.ts";

function startWith(t, levels, flags = []) {
  const rules = Object.entries(levels).map(([pattern, level]) => ({ pattern, level }));
  t.write({ "../rules.json": JSON.stringify({ version: 1, rules }) });
  return t.start({ flags: [`--file-security-config=${t.base}/rules.json`, ...flags] });
}
const names = async (t, path = ".") => (await t.ok("list_directory", { path })).data.entries.map(({ name }) => name);

scenario("an append-only folder takes new files and appends, and nothing else", {
  files: { "logs/a": "1\n" },
  start: false,
}, async (t) => {
  await startWith(t, { "logs/**": "append_only" });
  await t.ok("write_file", { path: "logs/a", content: "2\n", mode: "append" });
  await t.ok("write_file", { path: "logs/b", content: "new\n", mode: "append" });
  await t.ok("write_file", { path: "logs/c", content: "new\n", mode: "create" });
  await t.refused("write_file", { path: "logs/b", content: "" }, "NOT_ALLOWED");
  await t.refused("backup", { action: "undo_last", file_path: "logs/a" }, "NOT_ALLOWED");
  t.holds("logs/a", "1\n2\n");
});

scenario("the strictest rule wins, on the name given or on the real one", {
  files: { "docs/a.md": "a", "open/b": "b", "docs/alias": link("../open/b"), shortcut: link("docs/a.md") },
  start: false,
}, async (t) => {
  await startWith(t, { "docs/": "read_only", "*.md": "normal" });
  for (const path of ["docs/a.md", "docs/alias", "shortcut", "docs/new"]) {
    await t.refused("write_file", { path, content: "x" }, "NOT_ALLOWED");
  }
  await t.ok("write_file", { path: "open/b", content: "x" });
});

scenario("a hidden file gets the very answer of an absent one", {
  files: { "pay.csv": "1", "pay.txt": "" },
  start: false,
}, async (t) => {
  await startWith(t, { "*.csv": "hidden" });
  const hidden = await t.refused("read_file", { path: "pay.csv" }, "NOT_FOUND");
  assert.deepEqual(await names(t), ["pay.txt"]);
  Deno.removeSync(t.at("pay.csv"));
  await t.start();
  assert.deepEqual(await t.refused("read_file", { path: "pay.csv" }, "NOT_FOUND"), hidden);
});

scenario(
  "a protected file is listed and not read",
  { files: { "app/[id]/notes": "1", other: "2" }, start: false },
  async (t) => {
    await t.start({ flags: [`--deny=${t.at("app/[id]/notes")}`] });
    assert.deepEqual(await names(t, "app/[id]"), ["notes"]);
    await t.refused("read_file", { path: "app/[id]/notes" }, "NOT_ALLOWED");
    await t.ok("read_file", { path: "other" });
  },
);

scenario("a folder cannot carry a file out of a rule or into one", {
  files: { "a/deep/x.lock": "1", "b/keys/k": "2", "c/plain": "3" },
  start: false,
}, async (t) => {
  await startWith(t, { "*.lock": "read_only", "/vault/keys": "protected" });
  await t.refused("move_file", { source_path: "a", dest_path: "z" }, "NOT_ALLOWED");
  await t.refused("delete_file", { path: "a" }, "NOT_ALLOWED");
  await t.refused("move_file", { source_path: "b", dest_path: "vault" }, "NOT_ALLOWED");
  await t.ok("move_file", { source_path: "c", dest_path: "vault" });
});

scenario("a folder that merely holds a secret or a .git moves whole", {
  files: { "app/.env": "s", "app/.git/config": "c" },
  flags: ["--allow-secret=fixtures/**"],
}, async (t) => {
  await t.refused("move_file", { source_path: "app", dest_path: "fixtures/app" }, "NOT_ALLOWED");
  await t.ok("move_file", { source_path: "app", dest_path: "moved" });
  await t.refused("read_file", { path: "moved/.env" }, "SECRET_DENIED");
});

const SECRETS = [
  ".env",
  ".env.local",
  "a/.ENV.prod",
  "k.pem",
  "k.key",
  "k.p12",
  "k.pfx",
  "id_rsa",
  "id_ed25519_sk",
  ".ssh/config",
  ".aws/x",
  ".netrc",
  ".git-credentials",
];
const HARMLESS = [
  ".env.example",
  ".env.local.sample",
  ".env.template",
  "id_rsa.pub",
  "env.ts",
  "monkey",
  "keys.ts",
  ".environment",
  ".github/x",
];
const filled = (paths) => Object.fromEntries(paths.map((path) => [path, "x"]));

scenario(
  "secrets are known by name, and their lookalikes are not",
  { files: filled([...SECRETS, ...HARMLESS]) },
  async (t) => {
    for (const path of SECRETS) await t.refused("read_file", { path }, "SECRET_DENIED");
    for (const path of HARMLESS) await t.ok("read_file", { path });
    await t.refused("write_file", { path: "new/.env", content: "x" }, "SECRET_DENIED");
  },
);

scenario("the owner can allow one secret or all, but an owner's rule still holds", {
  files: filled(SECRETS),
  start: false,
}, async (t) => {
  await t.start({ flags: ["--allow-secret=.ssh/config"] });
  await t.ok("read_file", { path: ".ssh/config" });
  await t.refused("read_file", { path: ".env" }, "SECRET_DENIED");
  await t.start({ flags: ["--allow-secrets", "--deny=*.pem"] });
  await t.ok("read_file", { path: ".env" });
  await t.refused("read_file", { path: "k.pem" }, "NOT_ALLOWED");
});

scenario(".git is read-only, and its config and objects are closed", {
  files: filled([".git/HEAD", ".git/config", ".git/objects/ab", ".git/modules/m/config"]),
}, async (t) => {
  await t.ok("read_file", { path: ".git/HEAD" });
  for (const path of [".git/config", ".git/objects/ab", ".git/modules/m/config"]) {
    await t.refused("read_file", { path }, "NOT_ALLOWED");
  }
  for (const path of [".git/HEAD", "sub/.git", "sub/.GIT/x"]) {
    await t.refused("write_file", { path, content: "x" }, "NOT_ALLOWED");
  }
});

scenario("a root that is itself a secret folder or a .git keeps the built-in rules", {
  files: filled([".git/hooks/x", "home/.ssh/config"]),
  start: false,
}, async (t) => {
  await t.start({ roots: [t.at(".git/hooks"), t.at("home/.ssh")] });
  await t.refused("write_file", { path: "pre-commit", content: "x" }, "NOT_ALLOWED");
  await t.refused("read_file", { path: t.at("home/.ssh/config") }, "SECRET_DENIED");
});

scenario("the innermost root decides", { files: filled(["vendor/a", "vendor/mine/b"]), start: false }, async (t) => {
  await t.start({ roots: [t.root, t.at("vendor/mine")], flags: [`--read-root=${t.at("vendor")}`] });
  await t.refused("write_file", { path: "vendor/a", content: "y" }, "NOT_ALLOWED");
  await t.refused("move_file", { source_path: "vendor", dest_path: "free" }, "NOT_ALLOWED");
  await t.ok("write_file", { path: "vendor/mine/b", content: "y" });
});

scenario("a new name may not deceive, but an old one still works", { files: { "old\u202ename": "1" } }, async (t) => {
  for (const path of ["a\u202etxt.exe", "tab\there/x"]) {
    await t.refused("write_file", { path, content: "x" }, "NOT_ALLOWED");
  }
  await t.ok("write_file", { path: "old\u202ename", content: "2" });
});
