// Compares `revert` with `git revert` on a real history: deno task compare:revert REPOSITORY [COMMITS]
// It replays the newest commits as changes. After each it reverts some older ones both ways, and compares the trees.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Server } from "../support/server.ts";

/** How many commits back each revert reaches. */
const DISTANCES = [1, 7, 40];
const CONFIG = ["user.name=Test", "user.email=test@example.invalid", "core.autocrlf=false", "safe.directory=*"];

const [repository, count = "300"] = Deno.args;
if (!repository) {
  console.error("usage: deno task compare:revert REPOSITORY [COMMITS]");
  Deno.exit(2);
}
const base = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "fencefs-revert-")));
const [theirs, ours, root] = ["theirs", "ours", "root"].map((name) => path.join(base, name));

function git(cwd: string, ...args: string[]): string {
  const words = [...CONFIG.flatMap((setting) => ["-c", setting]), ...args];
  return execFileSync("git", words, { cwd, encoding: "utf8", maxBuffer: 2 ** 28, stdio: "pipe" });
}

/** git on the server's root, from a repository that lies outside it. */
function gitInRoot(...args: string[]): string {
  return git(root, `--git-dir=${path.join(ours, ".git")}`, `--work-tree=${root}`, ...args);
}

function treeOfRoot(): string {
  gitInRoot("add", "--all", "--force");
  return gitInRoot("write-tree").trim();
}

/** Undefined on a conflict. */
function revertedByGit(head: string, commit: string): string | undefined {
  git(theirs, "reset", "--quiet", "--hard", head);
  try {
    git(theirs, "revert", "--no-commit", "--mainline=1", commit);
    return git(theirs, "write-tree").trim();
  } catch {
    return undefined;
  }
}

/** How many more or fewer of each line there are in one tree than in another, over all files. */
function lineBalance(from: string, to: string): string {
  const balance = new Map<string, number>();
  const marks = ["--output-indicator-new=>", "--output-indicator-old=<"];
  for (const line of gitInRoot("diff", "--no-renames", "--unified=0", ...marks, from, to).split("\n")) {
    if (/^[<>]/.test(line)) balance.set(line.slice(1), (balance.get(line.slice(1)) ?? 0) + (line[0] === ">" ? 1 : -1));
  }
  return JSON.stringify([...balance].filter(([, lines]) => lines !== 0).sort());
}

for (const clone of [theirs, ours]) {
  git(base, "clone", "--quiet", "--shared", "--no-checkout", path.resolve(repository), clone);
}
const commits = git(ours, "rev-list", "--first-parent", `--max-count=${Number(count) + 1}`, "HEAD").trim().split("\n")
  .reverse();
fs.mkdirSync(root);
gitInRoot("read-tree", "--reset", "-u", commits[0]);

const server = await Server.start([`--backup-dir=${path.join(base, "store")}`, "--allow-secrets", root]);
const ids = new Map<number, string>();
const outcomes = new Map<string, string[]>();
const note = (outcome: string, example: string): unknown =>
  outcomes.set(outcome, [...outcomes.get(outcome) ?? [], example]);
try {
  for (let at = 1; at < commits.length; at++) {
    const head = commits[at];
    const tree = git(ours, "rev-parse", `${head}^{tree}`).trim();
    const { data } = await server.call("apply_patch", {
      path: ".",
      patch: git(ours, "diff", "--find-renames", commits[at - 1], head),
    });
    if (treeOfRoot() === tree && data?.backup_id) ids.set(at, String(data.backup_id));
    else {
      // An empty or binary commit cannot be sent as a patch. It becomes an outside edit.
      gitInRoot("read-tree", "--reset", "-u", head);
      note("commits that could not be replayed", head.slice(0, 8));
    }
    for (const older of DISTANCES.map((distance) => at - distance).filter((index) => ids.has(index))) {
      const expected = revertedByGit(head, commits[older]);
      const { data, error } = await server.call("backup", { action: "revert", backup_id: ids.get(older) });
      const found = treeOfRoot();
      note(
        judge({ expected, found, tree, code: error?.code, commit: commits[older] }),
        `${commits[older].slice(0, 8)}@${head.slice(0, 8)}`,
      );
      if (data?.backup_id) await server.ok("backup", { action: "undo_last" });
      if (data?.backup_id && treeOfRoot() !== tree) throw new Error(`Undoing a revert at ${head} gave another tree.`);
    }
  }
} finally {
  await server.close();
  fs.rmSync(base, { recursive: true, force: true });
}

function judge(trial: { expected?: string; found: string; tree: string; code?: string; commit: string }): string {
  const { expected, found, tree, code, commit } = trial;
  if (code && (code !== "CONFLICT" || found !== tree)) return `WRONG: ${code}`;
  if (code) return expected ? "CONFLICT where git merges" : "both report a conflict";
  if (expected) return found === expected ? "the same tree" : "WRONG: another tree than git's";
  return lineBalance(tree, found) === lineBalance(commit, `${commit}^`)
    ? "merged where git conflicts, with exactly the commit's lines reversed"
    : "merged where git conflicts, with other lines than the commit's reversed";
}

console.log(`${ids.size} commits replayed, up to ${commits.at(-1)!.slice(0, 8)}. Examples are REVERTED@HEAD.`);
for (const [outcome, cases] of outcomes) {
  console.log(`${String(cases.length).padStart(5)}  ${outcome}: ${cases.slice(0, 8).join(" ")}`);
}
Deno.exit([...outcomes.keys()].some((outcome) => outcome.startsWith("WRONG")) ? 1 : 0);
