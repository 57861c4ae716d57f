// Rules, roots, filters, ignore files and declared encodings, as people have them.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { execFileSync } from "node:child_process";
import iconv from "iconv-lite";
import { doubtAbout } from "../../src/policy/typed.ts";
import { runProgram } from "../support/program.ts";
import { scenario } from "../support/scenario.ts";
import { writeTree } from "../support/tree.ts";

const homeAt = (home) => ({ HOME: home, USERPROFILE: home, XDG_CONFIG_HOME: "", GIT_CONFIG_GLOBAL: "" });
const holding = (text, names) => Object.fromEntries(names.map((name) => [name, text]));
const search = (t, pattern, more) => t.ok("search_files", { pattern, include_content: true, ...more });
const paths = ({ data }) => data.matches.map(({ path }) => path);

const RULES = {
  "*.{csv,xlsx}": "a.xlsx",
  "x.{a,b}": "x.{a,b}",
  "hr\\pay.txt": "hr/pay.txt",
  "'$HOME/root/one'": "one/f",
  "%USERPROFILE%\\root\\two": "two/f",
  "~/*/three": "three/f",
  "{!a.xlsx,other}": "!a.xlsx",
};

scenario("rules and roots are read as they were meant, and doctor counts what each covers", {
  files: holding("x\n", [...Object.values(RULES), "open.txt"]),
  start: false,
}, async (t) => {
  const flags = [...Object.keys(RULES), "a/,b/"].map((rule) => `--deny=${rule}`);
  await t.start({ flags, roots: ['"${HOME}/root"'], env: homeAt(t.base) });
  for (const path of Object.values(RULES)) await t.refused("read_file", { path }, "NOT_ALLOWED");
  await t.ok("read_file", { path: "open.txt" });
  assert.deepEqual(t.server.stderr.match(/The rule "\S+"/g), ['The rule "a/,b/"']);

  const env = { ...Deno.env.toObject(), ...homeAt(t.base) };
  const { stdout } = runProgram(["doctor", `--backup-dir=${t.store}`, ...flags, t.root], { env });
  assert.match(stdout, /ok +rule +~\/\*\/three \(protected\) covers 2 paths/);
  assert.match(stdout, /off +rule +a\/,b\/ \(protected\) covers no path/);

  writeTree(t.base, { "rules.json": Buffer.from('{"version":1,"rules":[],"comment":"\xe9"}', "latin1") });
  const { status, stderr } = runProgram([`--file-security-config=${t.base}/rules.json`, t.root]);
  assert.deepEqual([status, /not UTF-8/.test(stderr)], [2, true]);
});

Deno.test("only a rule that cannot mean what was typed is doubted", () => {
  const doubtful = ["*.key *.pem", "a;b", "$PROJECT/x", "%APPDATA%\\x", "^secret", ".*\\.sql", "../x", "*.{a,b"];
  assert.deepEqual(doubtful.filter((rule) => !doubtAbout(rule)), []);
  const plain = ["My Documents/", "app/[slug]", "*.{a,b}", "$RECYCLE.BIN", "~$*.docx", "app\\.env", "Bob's", "~/x"];
  assert.deepEqual(plain.filter((rule) => doubtAbout(rule)), []);
});

scenario("ignore files, filters and counts of what was skipped", {
  files: {
    ...holding(
      "hit\n",
      ["a.py", "a_test.py", "b.js", "a.gen", "a.mine", ".env", "tests/c.py", "lib/b.gen", "lib/b.tmp"]
        .map((name) => `app/${name}`),
    ),
    ...holding("", [".git/HEAD", "app/lib/.git/HEAD", `app/${"été".normalize("NFD")}.md`]),
    ".gitignore": "/app/*.gen\nb.gen\n",
    "app/.ignore": "*.tmp\n",
    "app/b.bin": "hit\0\x01",
  },
  start: false,
}, async (t) => {
  writeTree(t.base, { ".gitconfig": "[core]\n\texcludesFile = ~/mine\n", mine: "*.mine\n" });
  await t.start({ roots: [t.at("app")], env: homeAt(t.base) });
  const all = await search(t, "hit");
  assert.deepEqual(paths(all), ["a.py", "a_test.py", "b.js", "lib/b.gen", "tests/c.py"]);
  assert.match(all.data.note, /3 ignored files.*1 binary file, 1 protected file/);
  assert.deepEqual(paths(await search(t, "hit", { file_types: ["Python", "!*_test.py", "!tests/"] })), ["a.py"]);
  assert.deepEqual(paths(await search(t, "hit", { file_types: ["!py,!gen"] })), ["b.js"]);
  assert.deepEqual(paths(await search(t, "hit", { exclude: ["*.{py,gen}", "!a.py"] })), ["a.py", "b.js"]);
  assert.equal(paths(await t.ok("search_files", { pattern: "été.*" })).length, 1);
  const { text } = await t.ok("project_replace", { path: ".", find: "hit", replace: "x", dry_run: true });
  assert.match(text, /3 ignored files\..*1 protected file.*1 binary file/s);
  if (Deno.build.os !== "linux") return;
  // Deno cannot spell such a name.
  const shell = (script) => execFileSync("sh", ["-c", script], { cwd: t.at("app") });
  shell(String.raw`echo hit > "$(printf 'caf\351')"`);
  assert.match((await search(t, "hit")).text, /names are not UTF-8: "caf/);
  shell("rm caf*");
});

const DECLARED = {
  "a.xml": '<?xml version="1.0" encoding="KOI8-R"?>\n',
  "b.html": '<html><meta charset="koi8-r">\n',
  "c.py": "#!/usr/bin/python\n# -*- coding: koi8-r -*-\n",
  "d.ru": "",
};

scenario("a declared encoding is known, and a guessed one is counted", {
  files: {
    ...Object.fromEntries(
      Object.entries(DECLARED).map(([name, head]) => [name, iconv.encode(`${head}я 1\n`, "koi8-r")]),
    ),
    ".gitattributes": "*.ru working-tree-encoding=KOI8-R\n",
    "guessed.txt": iconv.encode("tea,£5\n", "latin1"),
    "mail.txt": "Subject: \x1b$B2q5D\x1b(B\n",
    "report": "%PDF-1.4\n1 0 obj\n(Hello)\nendobj\n",
  },
}, async (t) => {
  for (const [path, head] of Object.entries(DECLARED)) {
    await t.ok("edit_file", { path, old_text: "я 1", new_text: "я ж" });
    t.holds(path, iconv.encode(`${head}я ж\n`, "koi8-r"));
  }
  assert.deepEqual(paths(await search(t, "£")), ["guessed.txt"]);
  assert.match((await search(t, "ё")).text, /encoding of 1 file was guessed/);
  assert.deepEqual(paths(await search(t, "ё", { encoding: "koi8-r" })), ["guessed.txt"]);
  await t.ok("edit_file", { path: "mail.txt", old_text: "Subject", new_text: "会" });
  t.holds("mail.txt", "\x1b$B2q\x1b(B: \x1b$B2q5D\x1b(B\n");
  await t.refused("edit_file", { path: "mail.txt", old_text: "議", new_text: "x" }, "ENCODING");
  await t.refused("edit_file", { path: "report", old_text: "Hello", new_text: "Hi" }, "ENCODING");
});
