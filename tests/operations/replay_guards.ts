// Replays a real history through each writing tool, and lists the guards that fire:
// deno task replay:guards REPOSITORY [COMMITS]
import { Buffer, isUtf8 } from "node:buffer";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { structuredPatch } from "diff";
import { Scene } from "../support/scenario.ts";

/** Advice on a change's size, which is true of some honest commits. */
const ON_SIZE = /Most lines of .* are changed or gone\.|It touches \d+ files\./;

const [repository, count = "300"] = Deno.args;
if (!repository) {
  console.error("usage: deno task replay:guards REPOSITORY [COMMITS]");
  Deno.exit(2);
}
const git = (...args) =>
  execFileSync("git", ["-c", "safe.directory=*", "-C", repository, ...args], { maxBuffer: 2 ** 28 });

/** The text files that a commit adds or changes, before and after. */
function* changedFiles(commit) {
  for (const line of String(git("diff-tree", "-r", "--diff-filter=AM", `${commit}^`, commit)).split("\n")) {
    const [, oldId, newId, kind, path] = /^:\d+ 100\d+ (\w+) (\w+) (\w)\t([^"].*)$/.exec(line) ?? [];
    if (!path || oldId === newId) continue;
    const versions = [kind === "A" ? Buffer.alloc(0) : git("cat-file", "blob", oldId), git("cat-file", "blob", newId)];
    if (!versions.every((bytes) => isUtf8(bytes) && !bytes.includes(0))) continue;
    yield { path, before: kind === "A" ? undefined : String(versions[0]), after: String(versions[1]) };
  }
}

/** Each tool's calls for one file. Hunks go from the bottom up, so that their line numbers hold. */
function callsFor(commit, { path, before, after }) {
  const hunks = before && after ? structuredPatch(path, path, before, after, "", "", { context: 1 }).hunks : [];
  const edits = hunks.toReversed().map(({ oldStart, oldLines, lines }) => {
    const new_text = lines.filter((line) => /^[ +]/.test(line)).map((line) => `${line.slice(1)}\n`).join("");
    return { path, start_line: oldStart, end_line: oldStart + oldLines - 1, new_text };
  });
  return {
    write_file: [{ path, content: after }],
    edit_file: edits,
    apply_patch: [{ patch: String(git("diff", "--no-renames", `${commit}^`, commit, "--", path)) }],
  };
}

await using scene = new Scene();
await scene.start();
const tally = { commits: 0, files: 0, calls: 0, findings: 0 };

async function readWhole(path) {
  for (let next = {}; next;) {
    next = (await scene.call("read_file", { path, max_line_length: 0, ...next })).data?.continuation;
  }
}

for (
  const commit of String(git("rev-list", "--first-parent", "--min-parents=1", "-n", count, "HEAD")).trim().split("\n")
) {
  tally.commits++;
  for (const file of changedFiles(commit)) {
    tally.files++;
    for (const [tool, calls] of Object.entries(callsFor(commit, file))) {
      fs.rmSync(scene.at(file.path), { force: true });
      if (file.before !== undefined) {
        scene.write({ [file.path]: file.before });
        await readWhole(file.path);
      }
      for (const args of calls) {
        tally.calls++;
        const { error, data } = await scene.call(tool, args).catch((error) => ({ error }));
        const finding = error?.message ?? (data.risk_warning?.replace(ON_SIZE, "").trim() || data.note);
        if (!finding) continue;
        tally.findings++;
        console.log(`${commit.slice(0, 8)} ${tool} ${file.path}: ${finding}`);
      }
    }
  }
}
console.log(tally);
Deno.exitCode = tally.findings > 0 ? 1 : 0;
