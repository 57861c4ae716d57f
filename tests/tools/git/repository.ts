import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { scenario } from "../../support/scenario.ts";

export const NO_GIT = !isInstalled();

function isInstalled() {
  try {
    return execFileSync("git", ["--version"]).length > 0;
  } catch {
    return false;
  }
}

/** Keeps the tester's own git config out, and says who commits. */
function gitEnv(t) {
  const who = { NAME: "Test", EMAIL: "test@example.com" };
  const identity = ["AUTHOR", "COMMITTER"].flatMap((role) =>
    Object.entries(who).map(([part, value]) => [`GIT_${role}_${part}`, value])
  );
  return {
    GIT_CONFIG_GLOBAL: `${t.base}/gitconfig`,
    GIT_CONFIG_NOSYSTEM: "1",
    NO_PROXY: "*",
    ...Object.fromEntries(identity),
  };
}

/**
 * A scenario whose root is a repository with its files committed, unless `empty`. `t.git` runs the real git, `t.tool`
 * and `t.toolRefused` call ours, and `t.restart` starts a server with other options.
 */
export function gitScenario(name, { files = { "a.txt": "1\n" }, empty, flags, ...options }, body) {
  scenario(name, { files, start: false, ignore: NO_GIT, ...options }, async (t) => {
    const env = gitEnv(t);
    fs.writeFileSync(env.GIT_CONFIG_GLOBAL, '[init]\ndefaultBranch = main\n[protocol "file"]\nallow = always\n');
    t.git = (...args) =>
      execFileSync("git", args, {
        cwd: t.root,
        env: { ...Deno.env.toObject(), ...env },
        encoding: "utf8",
        stdio: "pipe",
      });
    t.commitAll = (message = "change") => (t.git("add", "--all"), t.git("commit", "--message", message));
    t.tool = async (action, more) => (await t.ok("git", { action, ...more })).data;
    t.toolRefused = (action, more, code) => t.refused("git", { action, ...more }, code);
    t.restart = (start = {}) => t.start({ flags, ...start, env: { ...env, ...start.env } });
    t.git("init");
    if (!empty) t.commitAll("first");
    await t.restart();
    await body(t);
  });
}
