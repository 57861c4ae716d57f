import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { scenario } from "../../support/scenario.ts";
import { GitLab, TOKEN } from "./gitlab_server.ts";

const TOOL = "gitlab_issues";
const repo = "team/app";
const LIST = { action: "list", repo };
const COMMENT = { action: "comment", repo, number: 1, body: "Seen." };

/** The body gets a GitLab, and `start`, which by default names it in GITLAB_HOST and keeps the user's git out. */
function withGitLab(name, { posix, ...options }, body) {
  scenario(name, { start: false, posix }, async (t) => {
    await using lab = new GitLab(options);
    const git = { GIT_CONFIG_GLOBAL: path.join(t.base, ".gitconfig"), GIT_CONFIG_NOSYSTEM: "1" };
    const usual = { ...git, NO_PROXY: "127.0.0.1", GITLAB_HOST: lab.url, GITLAB_TOKEN: TOKEN };
    await body(t, lab, (env = {}, flags = ["--issues"]) => t.start({ flags, env: { ...usual, ...env } }));
  });
}

function cloneOf(folder, url) {
  execFileSync("git", ["init", "-q", folder]);
  execFileSync("git", ["-C", folder, "remote", "add", "origin", url]);
}

const numbers = ({ data }) => data.issues.map(({ number }) => number);

withGitLab("list pages and filters", { count: 5 }, async (t, lab, start) => {
  await start();
  const first = await t.ok(TOOL, { ...LIST, limit: 3 });
  assert.deepEqual(numbers(first), [5, 4, 3]);
  assert.match(first.text, /outside data/);
  const last = await t.ok(TOOL, { ...LIST, limit: 3, ...first.data.continuation });
  assert.deepEqual([numbers(last), last.data.continuation], [[2, 1], undefined]);
  assert.deepEqual(numbers(await t.ok(TOOL, { ...LIST, labels: ["bug", "a&b"] })), [2]);
  assert.deepEqual(numbers(await t.ok(TOOL, { ...LIST, assignees: ["fixer"] })), [2]);
  assert.deepEqual(numbers(await t.ok(TOOL, { ...LIST, state: "closed" })), []);
  assert.ok(lab.requests.every(({ token }) => token === TOKEN));
});

withGitLab("comment, close, reopen and view act on the issue", {}, async (t, lab, start) => {
  await start({}, ["--git-network"]);
  lab.addNote(1, "First.");
  lab.addNote(1, "changed the description", true);
  await t.ok(TOOL, { ...COMMENT, dry_run: true });
  assert.deepEqual(lab.requests, []);
  const body = '"quoted" & $(not run) 日本語\n/usr/bin/env';
  await t.ok(TOOL, { ...COMMENT, body });
  assert.equal((await t.ok(TOOL, { action: "close", repo, number: 1 })).data.state, "closed");
  assert.equal((await t.ok(TOOL, { action: "reopen", repo, number: 1 })).data.state, "open");
  const { data } = await t.ok(TOOL, { action: "view", repo, number: 1 });
  assert.equal(data.issue.body, "It breaks on café.");
  assert.deepEqual(data.comments.map((it) => it.body), ["First.", body]);
  const paged = await t.ok(TOOL, { action: "view", repo, number: 1, limit: 2 });
  assert.equal(paged.data.continuation.page, 2);
});

withGitLab("a comment runs no quick action", {}, async (t, lab, start) => {
  await start();
  for (const body of ["/close", " \n /close", "a\n/CLOSE\nb", "a\r\n/close\r\n", "a\n\r/close", "a\n/cl\rose"]) {
    await t.ok(TOOL, { ...COMMENT, body });
    assert.equal(lab.issues[0].state, "opened", JSON.stringify(body));
  }
  assert.equal(lab.issues[0].notes[2].body, "a\n /CLOSE\nb");
});

const NESTED = { project: "org/unit/my.app", prefix: "/tools/gitlab" };
withGitLab("nested groups and an install under a path are found", NESTED, async (t, lab, start) => {
  cloneOf(t.root, `${lab.url}/${lab.project}.git`);
  cloneOf(t.at("by_ssh"), `ssh://git@127.0.0.1:2222/${lab.project}.git`);
  await start({ GITLAB_HOST: "" });
  for (const place of [{}, { path: "by_ssh" }, { repo: lab.project }]) {
    await t.ok(TOOL, { action: "list", base_url: lab.url, ...place });
    assert.equal(lab.requests.pop().path, "/tools/gitlab/api/v4/projects/org%2Funit%2Fmy.app/issues");
  }
  assert.match((await t.refused(TOOL, { action: "list" }, "NOT_FOUND")).hint, /under a path/);
  assert.match((await t.refused(TOOL, { action: "list", path: "by_ssh" }, "VALIDATION")).hint, /base_url/);
});

withGitLab("no host or scheme is assumed, and odd addresses are refused", {}, async (t, lab, start) => {
  await start({ GITLAB_HOST: lab.host });
  await t.refused(TOOL, LIST, "VALIDATION");
  for (const base_url of [lab.host, `http://me:pw@${lab.host}`, `${lab.url}?x=`, `${lab.url}/api/v4/users`]) {
    await t.refused(TOOL, { ...LIST, base_url }, "VALIDATION");
  }
  for (const repo of ["42", "team/../other", "team/app?x=1", "team%2Fapp/x"]) {
    await t.refused(TOOL, { ...LIST, repo, base_url: lab.url }, "VALIDATION");
  }
  assert.deepEqual(lab.requests, []);
  await t.ok(TOOL, { ...LIST, base_url: `${lab.url}/api/v4/` });
});

withGitLab("a host that the owner did not name gets no request", {}, async (t, lab, start) => {
  await using other = new GitLab();
  cloneOf(t.root, `http://me:hunter2@${lab.host}/team/app.git`);
  cloneOf(t.at("vendored"), `${other.url}/team/app.git`);
  await start({ GITLAB_HOST: "" });
  assert.doesNotMatch((await t.ok(TOOL, { action: "list" })).text, /hunter2/);
  await t.refused(TOOL, { ...LIST, base_url: other.url }, "NOT_ALLOWED");
  await t.refused(TOOL, { action: "list", path: "vendored" }, "NOT_ALLOWED");
  await start({ GITLAB_HOST: `https://${other.host}` });
  await t.refused(TOOL, { ...LIST, base_url: other.url }, "NOT_ALLOWED");
  await start({ GITLAB_HOST: `https://${other.host}` }, ["--issues", `--git-remote-allow=${other.host}`]);
  await t.refused(TOOL, { ...LIST, base_url: other.url }, "NOT_ALLOWED");
  assert.deepEqual(other.requests, []);
});

withGitLab("the flags and the allow list decide", {}, async (t, lab, start) => {
  await using other = new GitLab();
  await start({}, []);
  assert.match((await t.refused(TOOL, LIST, "NOT_ALLOWED")).hint, /--issues/);
  await start({}, ["--issues", "--readonly", `--git-remote-allow=${other.host}/team`]);
  await t.refused(TOOL, LIST, "NOT_ALLOWED");
  await t.refused(TOOL, { ...LIST, base_url: other.url, repo: "teams/app" }, "NOT_ALLOWED");
  await t.refused(TOOL, { ...COMMENT, base_url: other.url }, "READONLY");
  assert.deepEqual([lab.requests, other.requests], [[], []]);
  await t.ok(TOOL, { ...LIST, base_url: other.url });
});

withGitLab("each failure says what to do next", {}, async (t, lab, start) => {
  await start();
  await t.refused(TOOL, { action: "view", repo, number: 99 }, "NOT_FOUND");
  lab.intercept = () => new Response("Retry later", { status: 429, headers: { "retry-after": "17" } });
  const { hint, retryable } = await t.refused(TOOL, LIST, "IO");
  assert.deepEqual([hint, retryable], ["Try again in 17 s.", true]);
  lab.intercept = () => new Response("", { status: 502 });
  assert.match((await t.refused(TOOL, COMMENT, "IO")).hint, /may have been made/);
  lab.intercept = () => new Response("<html>Sign in</html>");
  for (const args of [LIST, COMMENT]) await t.refused(TOOL, args, "IO");
  lab.intercept = () => new Response(new Uint8Array(17 * 2 ** 20));
  await t.refused(TOOL, LIST, "TOO_LARGE");
  lab.intercept = undefined;
  await start({ GITLAB_TOKEN: "expired" });
  assert.match((await t.refused(TOOL, LIST, "NOT_ALLOWED")).hint, /GITLAB_TOKEN/);
});

withGitLab("a redirect is not followed", {}, async (t, lab, start) => {
  await using other = new GitLab();
  await start();
  for (const status of [301, 302, 307, 308]) {
    lab.intercept = ({ path }) => Response.redirect(other.url + path, status);
    for (const args of [LIST, COMMENT]) assert.match((await t.refused(TOOL, args, "NOT_ALLOWED")).message, /redirect/);
  }
  assert.deepEqual(other.requests, []);
});

withGitLab("a stalled server ends in TIMEOUT, and other calls go on", {}, async (t, lab, start) => {
  await start();
  lab.intercept = lab.stall;
  const stalled = t.refused(TOOL, LIST, "TIMEOUT");
  await t.ok("list_directory", { path: "." });
  await stalled;
});

withGitLab("a token that the server echoes reaches no result or log", {}, async (t, lab, start) => {
  const logs = path.join(t.base, "logs");
  await start({}, ["--issues", `--log-dir=${logs}`]);
  Object.assign(lab.issues[0], { title: TOKEN, description: `a ${TOKEN}`, labels: [TOKEN] });
  lab.addNote(1, TOKEN);
  const results = [await t.ok(TOOL, LIST), await t.ok(TOOL, { action: "view", repo, number: 1 })];
  for (const message of [`bad ${TOKEN}`, { [TOKEN]: [TOKEN] }, "x".repeat(290) + TOKEN]) {
    lab.intercept = () => new Response(JSON.stringify({ message }).replace("tok", "\\u0074ok"), { status: 400 });
    results.push(await t.refused(TOOL, LIST, "VALIDATION"));
  }
  await t.server.close();
  const logged = fs.readdirSync(logs).map((name) => fs.readFileSync(path.join(logs, name), "utf8")).join();
  assert.match(logged, /gitlab_issues/);
  assert.ok(!JSON.stringify([results, logged, t.server.stderr]).includes(TOKEN.slice(0, 8)));
});

withGitLab(
  "git's credential helper is asked once, and its OAuth token is sent as a bearer token",
  { posix: "a shell" },
  async (t, lab, start) => {
    const asked = path.join(t.base, "asked");
    const helper =
      `!f() { while read -r line; do echo "$line"; done >> ${asked}; echo username=oauth2; echo password=${TOKEN}; }; f`;
    execFileSync("git", ["config", "--file", path.join(t.base, ".gitconfig"), "credential.helper", helper]);
    await start({ GITLAB_TOKEN: "" });
    await Promise.all([t.ok(TOOL, LIST), t.ok(TOOL, LIST)]);
    await t.ok(TOOL, COMMENT);
    assert.deepEqual(fs.readFileSync(asked, "utf8").match(/^host=.*/gm), [`host=${lab.host}`]);
    assert.deepEqual(lab.requests.map(({ isBearer }) => isBearer), [true, true, true]);
  },
);

withGitLab("a public project is read without a token", { isPublic: true }, async (t, _lab, start) => {
  await start({ GITLAB_TOKEN: "" });
  assert.deepEqual(numbers(await t.ok(TOOL, LIST)), [3, 2, 1]);
  assert.match((await t.refused(TOOL, COMMENT, "NOT_ALLOWED")).message, /needs a token/);
});

/** Sets a credential helper, and gives the function that sets its password. */
function credentialHelper(t) {
  const file = path.join(t.base, "password");
  const helper = `!f() { read -r secret < ${file}; echo username=oauth2; echo password=$secret; }; f`;
  execFileSync("git", ["config", "--file", path.join(t.base, ".gitconfig"), "credential.helper", helper]);
  return (secret) => fs.writeFileSync(file, `${secret}\n`);
}

withGitLab("a helper's token that has expired is replaced", { posix: "a shell" }, async (t, lab, start) => {
  const setPassword = credentialHelper(t);
  setPassword("expired");
  await start({ GITLAB_TOKEN: "" });
  assert.match((await t.refused(TOOL, LIST, "NOT_ALLOWED")).message, /did not accept the token/);
  setPassword(TOKEN);
  await t.ok(TOOL, COMMENT);
  assert.deepEqual(lab.requests.map(({ token }) => token), ["expired", undefined, "expired", TOKEN]);
  assert.equal(lab.issues[0].notes.length, 1);
});

const PUBLIC = { posix: "a shell", isPublic: true };
withGitLab(
  "a helper's token without the API scope still lets a public project be read",
  PUBLIC,
  async (t, lab, start) => {
    credentialHelper(t)("for-git-only");
    lab.intercept = ({ token }) => token && Response.json({ error: "insufficient_scope" }, { status: 403 });
    await start({ GITLAB_TOKEN: "" });
    assert.deepEqual(numbers(await t.ok(TOOL, LIST)), [3, 2, 1]);
    assert.match((await t.refused(TOOL, COMMENT, "NOT_ALLOWED")).message, /insufficient_scope/);
    assert.equal(lab.requests.filter(({ method }) => method === "POST").length, 1);
  },
);

withGitLab("a change to a moved project asks for its present address", {}, async (t, lab, start) => {
  await start();
  lab.intercept = () => Response.json({ message: "405 Method Not Allowed" }, { status: 405 });
  assert.match((await t.refused(TOOL, COMMENT, "NOT_ALLOWED")).hint, /present address/);
});

withGitLab("internal notes are marked", {}, async (t, lab, start) => {
  await start();
  lab.addNote(1, "For all.").internal = false;
  lab.addNote(1, "For members.").internal = true;
  lab.addNote(1, "From an older GitLab.").confidential = true;
  const { text, data } = await t.ok(TOOL, { action: "view", repo, number: 1 });
  assert.deepEqual(data.comments.map(({ internal }) => internal), [undefined, true, true]);
  assert.match(text, /^Comment by .*\n> For all.\nInternal note .*\n> For members./m);
});

const NO_OPENSSL = spawnSync("openssl", ["version"]).status !== 0;
scenario("a certificate that the system trusts is accepted, and no other", {
  start: false,
  ignore: NO_OPENSSL,
  posix: "openssl",
}, async (t) => {
  const [cert, key] = ["cert.pem", "key.pem"].map((name) => path.join(t.base, name));
  const extensions = ["subjectAltName=IP:127.0.0.1", "basicConstraints=CA:FALSE"].flatMap((it) => ["-addext", it]);
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=gitlab".split(" ");
  execFileSync("openssl", [...request, ...extensions, "-out", cert, "-keyout", key], { stdio: "pipe" });
  await using lab = new GitLab({ tls: { cert: fs.readFileSync(cert, "utf8"), key: fs.readFileSync(key, "utf8") } });
  const env = { NO_PROXY: "127.0.0.1", GITLAB_HOST: lab.url, GITLAB_TOKEN: TOKEN };
  await t.start({ flags: ["--issues"], env });
  assert.match((await t.refused(TOOL, LIST, "IO")).message, /certificate/);
  await t.start({ flags: ["--issues"], env: { ...env, SSL_CERT_FILE: cert } });
  assert.deepEqual(numbers(await t.ok(TOOL, LIST)), [3, 2, 1]);
});
