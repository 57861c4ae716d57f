import assert from "node:assert/strict";
import fs from "node:fs";
import { scenario } from "../../support/scenario.ts";
import { addRemotes, HOST, PROJECT, TOKEN, withGitHub } from "./github_server.ts";

const TOOL = "github_issues";
const OTHER = "127.0.0.2";
const elsewhere = { ...PROJECT, hostname: OTHER };
const reached = (github) => github.requests.map(({ host, token }) => `${host} ${token}`);

withGitHub("a host that only the call names is not spoken to", {}, async (t, github) => {
  for (const hostname of [OTHER, `${HOST}:8443`]) await t.refused(TOOL, { ...PROJECT, hostname }, "NOT_ALLOWED");
  assert.deepEqual(github.requests, []);
});

withGitHub("a host that gh is logged in to gets only its own token", {
  logins: `${OTHER}:\n  user: author\n  oauth_token: stored\n`,
}, async (t, github) => {
  await t.ok(TOOL, elsewhere);
  assert.deepEqual(reached(github), [`${OTHER} token stored`]);
});

withGitHub("the allow list admits its projects and no others", {
  flags: ["--issues", `--git-remote-allow=${OTHER}/acme`],
}, async (t, github) => {
  await t.refused(TOOL, PROJECT, "NOT_ALLOWED");
  await t.refused(TOOL, { ...elsewhere, repo: "acme-two/widgets", force: true }, "NOT_ALLOWED");
  await t.ok(TOOL, elsewhere);
  assert.deepEqual(reached(github), [`${OTHER} token ${TOKEN}`]);
});

withGitHub("a remote elsewhere is GitHub only if hostname says so", {}, async (t, github) => {
  addRemotes(t.root, { origin: `https://user:password@${OTHER}:8443/acme/widgets.git` });
  const error = await t.refused(TOOL, {}, "VALIDATION");
  assert.ok(error.message.includes(OTHER) && !error.message.includes("password"));
  await t.ok(TOOL, { hostname: `${OTHER}:8443` });
  await t.ok(TOOL, { ...PROJECT, hostname: `${OTHER}:8443` });
  assert.deepEqual(reached(github), Array(2).fill(`${OTHER}:8443 token ${TOKEN}`));
});

withGitHub("a clone deeper inside a root does not vouch for its host", {
  logins: `${OTHER}:\n  user: author\n  oauth_token: stored\n`,
}, async (t, github) => {
  addRemotes(t.at("unknown"), { origin: `https://${HOST}:8443/acme/widgets.git` });
  addRemotes(t.at("logged_in"), { origin: `https://${OTHER}/acme/widgets.git` });
  await t.refused(TOOL, { path: "unknown", hostname: `${HOST}:8443` }, "NOT_ALLOWED");
  await t.ok(TOOL, { path: "logged_in" });
  assert.deepEqual(reached(github), [`${OTHER} token stored`]);
});

withGitHub("path finds the project, and prefers origin", {}, async (t) => {
  t.write({ "app/src/a.txt": "" });
  addRemotes(t.at("app"), { fork: `git@${HOST}:me/widgets.git`, origin: `ssh://git@${HOST}:2222/acme/widgets.git` });
  for (const path of ["app", "app/src/a.txt"]) {
    assert.equal((await t.ok(TOOL, { path })).data.project, `${HOST}/acme/widgets`);
  }
  await t.refused(TOOL, { path: t.outside }, "NOT_ALLOWED");
  assert.match((await t.call(TOOL, {})).error.hint, /repo as owner\/name/);
});

// The real gh is kept off PATH here, since these calls name github.com.
const RECORDER = `#!/bin/sh
{ pwd; export -p; } > "$0.log"
printf 'HTTP/2.0 200 OK\\n\\r\\n[]'
`;

scenario("a bare repo means github.com, and gh runs apart from the agent", {
  start: false,
  posix: "a shell script",
}, async (t) => {
  t.write({ "../bin/gh": RECORDER });
  fs.chmodSync(`${t.base}/bin/gh`, 0o755);
  await t.start({
    flags: ["--issues"],
    env: { PATH: `${t.base}/bin`, GH_HOST: HOST, GH_DEBUG: "api", GH_REPO: "a/b" },
  });
  assert.equal((await t.ok(TOOL, { repo: "acme/widgets" })).data.project, "github.com/acme/widgets");
  const log = t.read("../bin/gh.log");
  assert.match(log, /GH_HOST=.github\.com.\n/);
  assert.match(log, /GH_PROMPT_DISABLED/);
  assert.doesNotMatch(log, /GH_DEBUG|GH_REPO/);
  assert.equal(log.split("\n")[0], `${t.base}/bin`);
});

scenario("a gh inside a root is not run, and the error says what to install", {
  start: false,
  files: { "bin/gh": RECORDER },
  posix: "a shell script",
}, async (t) => {
  fs.chmodSync(t.at("bin/gh"), 0o755);
  await t.start({ flags: ["--issues"], env: { PATH: t.at("bin") } });
  assert.match((await t.refused(TOOL, PROJECT, "TOOL_UNAVAILABLE")).hint, /install.*cli\.github\.com/);
});
