import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import * as fc from "fast-check";
import { searchScenario } from "./both_ways.ts";
import { padded } from "./padding.ts";

const NO_GIT = spawnSync("git", ["--version"]).status !== 0;
const FOLDERS = ["a", "b", "é", "a b"];
const FILES = ["x", "ab", "x.c", "B1", "ü.c", "#x", "!x", "[a]", "x ", "*", "-"];
// No `a**/x`: some versions of git let those stars span folders, against its own manual.
const PIECES =
  String.raw`a|b|x|é|a b|*|*|**|***|?|??|*.c|?.c|??.c|a*|*b|?**|**b|[ab]|[!a]|[^x]*|[a-c]*|[]x]|[x-]|[é]?` +
  String.raw`|[[:upper:]]*|*[[:digit:]]|[[:no:]]|[a|\[a]|\#x|#x|\!x|x\ |\*|\x|x` + "\\";

const folder = fc.array(fc.constantFrom(...FOLDERS), { maxLength: 3 }).map((names) =>
  names.map((n) => `${n}/`).join("")
);
const line = fc.tuple(
  fc.constantFrom("", "", "!"),
  fc.constantFrom("", "", "/", "**/"),
  fc.oneof(
    ...[1, 2, 3].map((maxLength) => fc.array(fc.constantFrom(...PIECES.split("|")), { minLength: 1, maxLength })),
  )
    .map((pieces) => pieces.join("/")),
  fc.constantFrom("", "", "/"),
  fc.constantFrom("\n", "\n", "\r\n", "  \n", " \r\n"),
).map((parts) => parts.join(""));
const ignoreFile = fc.array(line, { minLength: 1, maxLength: 5 }).map((lines) => lines.join(""));
const tree = fc.record({
  files: fc.array(fc.tuple(folder, fc.constantFrom(...FILES)), { minLength: 25, maxLength: 40 }),
  ignores: fc.array(fc.tuple(fc.constantFrom("", "", "a/", "é/", "a/b/"), ignoreFile), { minLength: 1, maxLength: 3 }),
  exclude: fc.oneof(fc.constant(""), ignoreFile),
});

searchScenario("a walk finds what git does, from the top or a subfolder (needs git, and Linux's names)", {
  files: padded({}),
  flags: ["--max-search-results=1000"],
  ignore: NO_GIT || Deno.build.os !== "linux",
}, async (t) => {
  const env = { PATH: Deno.env.get("PATH"), HOME: t.outside, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (folder, ...args) => spawnSync("git", args, { cwd: t.at(folder), env, encoding: "utf8" });
  git(".", "init", "-q");
  const property = fc.asyncProperty(tree, async ({ files, ignores, exclude }) => {
    for (const name of fs.readdirSync(t.root)) {
      if (![".git", "!padding"].includes(name)) fs.rmSync(t.at(name), { recursive: true });
    }
    t.write({
      "a/x": "needle",
      ".git/info/exclude": exclude,
      ...Object.fromEntries(files.map((parts) => [parts.join(""), "needle"])),
      ...Object.fromEntries(ignores.map(([place, text]) => [`${place}.gitignore`, text])),
    });
    // Git finds nothing in an ignored folder, where naming it is enough for us.
    for (const path of git(".", "check-ignore", "-q", "a").status === 0 ? ["."] : [".", "a"]) {
      const { stdout } = git(path, "ls-files", "-coz", "--exclude-standard", "--full-name");
      const listed = stdout.split("\0").slice(0, -1);
      const found = async (args) =>
        (await t.ok("search_files", { path, ...args })).data.matches.map(({ path }) => path);
      assert.deepEqual(await found({ pattern: "*", type: "file" }), listed);
      const withText = listed.filter((path) => !/^!padding|\.gitignore$/.test(path));
      assert.deepEqual(await found({ pattern: "needle", include_content: true }), withText);
    }
  });
  await fc.assert(property, { seed: 4, numRuns: 150 });
});
