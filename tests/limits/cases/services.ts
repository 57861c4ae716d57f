import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { issue, PROJECT, withGitHub } from "../../tools/issues/github_server.ts";
import { GitLab, TOKEN } from "../../tools/issues/gitlab_server.ts";
import { filled, manyFiles, MB, says } from "./inputs.ts";

const GIT_ENV = { GIT_CONFIG_NOSYSTEM: "1", GIT_CONFIG_GLOBAL: "/dev/null" };
const WITH_HOOKS = { flags: ["--git-hooks"], env: GIT_ENV };
const COMMIT = ["git", { action: "commit", message: "Add files" }];
const GITHUB_LIST = ["github_issues", { ...PROJECT, action: "list" }];

/** Makes the root a repository with everything staged. */
function stageAll(scene, preCommitHook) {
  const git = (...args) => execFileSync("git", args, { cwd: scene.root, env: { ...Deno.env.toObject(), ...GIT_ENV } });
  git("init", "-q");
  git("config", "user.name", "Test");
  git("config", "user.email", "test@example.com");
  git("add", ".");
  if (!preCommitHook) return;
  fs.mkdirSync(scene.at(".git/hooks"), { recursive: true });
  fs.writeFileSync(scene.at(".git/hooks/pre-commit"), `#!/bin/sh\n${preCommitHook}\n`, { mode: 0o755 });
}

function restoring(scene, path) {
  stageAll(scene);
  fs.rmSync(scene.at(path), { recursive: true });
  return { start: { env: GIT_ENV }, call: ["git", { action: "restore", paths: [path] }] };
}

export function listingGitLab(lab) {
  const env = { ...GIT_ENV, NO_PROXY: "127.0.0.1", GITLAB_HOST: lab.url, GITLAB_TOKEN: TOKEN };
  return { start: { flags: ["--issues"], env }, call: ["gitlab_issues", { action: "list", repo: lab.project }] };
}

export const SERVICE_CASES = {
  lockWait: {
    slow: true,
    margin: 5000,
    async prepare(scene, ms, { cleanup }) {
      // A commit holds the lock while its hook runs. Its server is suspended there.
      scene.write({ "a.txt": "a\n" });
      stageAll(scene, "touch .git/in-hook; sleep 1");
      const holder = await scene.start(WITH_HOOKS);
      const commit = holder.call(...COMMIT, { timeout: 120_000 });
      while (!scene.exists(".git/in-hook")) await Promise.race([sleep(20), commit.then(() => Promise.reject())]);
      Deno.kill(holder.transport.pid, "SIGSTOP");
      const resumed = sleep(ms).then(() => Deno.kill(holder.transport.pid, "SIGCONT"));
      cleanup.defer(() => Promise.all([resumed, commit]));
      return { call: ["write_file", { path: "b.txt", content: "b\n" }] };
    },
  },
  gitTime: {
    slow: true,
    margin: 3000,
    prepare(scene, ms) {
      scene.write({ "a.txt": "a\n" });
      stageAll(scene, `sleep ${ms / 1000}`);
      return { start: WITH_HOOKS, call: COMMIT };
    },
  },
  gitShown: {
    margin: MB / 4,
    shows: says(/was cut at/),
    prepare(scene, size) {
      scene.write({ "a.txt": filled(size) });
      stageAll(scene);
      return { start: { env: GIT_ENV }, call: ["git", { action: "diff", staged: true, output: "full" }] };
    },
  },
  gitOutput: {
    prepare(scene, size) {
      scene.write({ "a.txt": filled(size) });
      return restoring(scene, "a.txt");
    },
  },
  restoredFiles: {
    prepare(scene, count) {
      manyFiles(scene, count);
      return restoring(scene, "many");
    },
  },
  githubTime: {
    slow: true,
    margin: 3000,
    register: withGitHub,
    prepare(_scene, ms, { github }) {
      github.answer = () => sleep(ms, Response.json([]));
      return { call: GITHUB_LIST };
    },
  },
  githubAnswer: {
    margin: 2048,
    register: withGitHub,
    prepare(_scene, size, { github }) {
      github.issues = [issue(1, { body: "x".repeat(size) })];
      return { call: GITHUB_LIST };
    },
  },
  gitlabTime: {
    slow: true,
    margin: 3000,
    prepare(_scene, ms, { cleanup }) {
      const lab = cleanup.use(new GitLab());
      lab.intercept = () => sleep(ms);
      return listingGitLab(lab);
    },
  },
  gitlabAnswer: {
    margin: 2048,
    prepare(_scene, size, { cleanup }) {
      const lab = cleanup.use(new GitLab({ count: 1 }));
      lab.issues[0].description = "x".repeat(size);
      return listingGitLab(lab);
    },
  },
};
