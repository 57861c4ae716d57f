// push and fetch, against git's own daemon on loopback.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import fs from "node:fs";
import net from "node:net";
import { gitScenario } from "./repository.ts";

const options = { flags: ["--git-network"], posix: "it hands a socket to git daemon" };

/** Serves the bare repositories team/app.git and other/app.git, and counts its connections. */
async function serveRemotes(t) {
  const base = `${t.base}/served`;
  for (const owner of ["team", "other"]) t.git("init", "--bare", `${base}/${owner}/app.git`);
  const remote = {
    connections: 0,
    tip: (owner) => t.git("--git-dir", `${base}/${owner}/app.git`, "for-each-ref", "--format=%(objectname)"),
  };
  const server = net.createServer((socket) => {
    remote.connections++;
    const daemon = spawn("git", [
      "daemon",
      "--inetd",
      "--export-all",
      "--enable=receive-pack",
      "--log-destination=none",
      `--base-path=${base}`,
    ]);
    socket.on("error", () => {}).pipe(daemon.stdin.on("error", () => {}));
    daemon.stdout.pipe(socket);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const url = (owner) => `git://127.0.0.1:${server.address().port}/${owner}/app.git`;
  t.git("remote", "add", "origin", url("team"));
  return Object.assign(remote, { url, folder: base, [Symbol.dispose]: () => server.close() });
}

gitScenario("push and fetch reach a real remote, and force holds a lease", options, async (t) => {
  using remote = await serveRemotes(t);
  assert.equal((await t.tool("push")).url, remote.url("team"));
  assert.equal(remote.tip("team"), t.git("rev-parse", "HEAD"));

  const colleague = `${t.base}/colleague`;
  t.git("clone", `${remote.folder}/team/app.git`, colleague);
  t.git("-C", colleague, "commit", "--allow-empty", "--message", "theirs");
  t.git("-C", colleague, "push");
  t.git("commit", "--allow-empty", "--message", "ours");
  for (const force of [false, true]) {
    assert.equal((await t.call("git", { action: "push", force })).error?.code, "CONFLICT");
  }
  await t.tool("fetch");
  assert.match((await t.tool("log", { rev: "HEAD..origin/main" })).output, /theirs$/);
  await t.tool("push", { force: true });
  assert.equal(remote.tip("team"), t.git("rev-parse", "HEAD"));
});

gitScenario("a missing remote is named, and a dry run says only what would happen", options, async (t) => {
  assert.match((await t.toolRefused("push", {}, "NOT_FOUND")).message, /"origin"/);
  using remote = await serveRemotes(t);
  const preview = async (action) => (await t.tool(action, { force: true, dry_run: true })).output;
  assert.equal(await preview("push"), `push, forced with a lease, main to ${remote.url("team")}`);
  assert.equal(await preview("fetch"), `fetch from ${remote.url("team")}`);
  assert.equal(remote.connections, 0);
});

gitScenario("the allow list is held against the URL that git would really use", options, async (t) => {
  using remote = await serveRemotes(t);
  await t.restart({ flags: ["--git-network", "--git-remote-allow=127.0.0.1/team,127.0.0.1/oth"] });
  for (
    const [key, value] of [
      ["remote.origin.pushurl", remote.url("other")],
      ["remote.origin.pushurl", remote.url("team/../other")],
      [`url.${remote.url("other")}.insteadOf`, remote.url("team")],
      [`url.${remote.url("other")}.pushInsteadOf`, remote.url("team")],
    ]
  ) {
    t.git("config", key, value);
    assert.match((await t.tool("remote")).output, /other/);
    await t.toolRefused("push", { force: true }, "NOT_ALLOWED");
    if (key.endsWith(".insteadOf")) await t.toolRefused("fetch", {}, "NOT_ALLOWED");
    t.git("config", "--unset", key);
  }
  assert.equal(remote.connections, 0);
  await t.tool("push");
  assert.deepEqual([remote.tip("team"), remote.tip("other")], [t.git("rev-parse", "HEAD"), ""]);
});

gitScenario("a push that could run something, or that is not allowed, makes no connection", options, async (t) => {
  using remote = await serveRemotes(t);
  t.git("remote", "add", "local", `${remote.folder}/team/app.git`);
  t.git("remote", "add", "helper", "ext::true");
  for (const name of ["local", "helper"]) await t.toolRefused("push", { remote: name }, "NOT_ALLOWED");
  for (const name of [remote.url("other"), "--all"]) await t.toolRefused("fetch", { remote: name }, "NOT_FOUND");
  t.write({ ".git/hooks/pre-push": "#!/bin/sh\n" });
  assert.match((await t.toolRefused("push", {}, "NOT_ALLOWED")).message, /pre-push/);
  fs.rmSync(t.at(".git/hooks/pre-push"));
  t.git("checkout", "--detach");
  await t.toolRefused("push", {}, "VALIDATION");
  await t.restart({ flags: ["--issues"] });
  await t.toolRefused("fetch", {}, "NOT_ALLOWED");
  assert.equal(remote.connections, 0);
});

gitScenario("a remote that wants a password fails at once, and credentials are masked", options, async (t) => {
  const deny = () => new Response("", { status: 401, headers: { "www-authenticate": 'Basic realm="git"' } });
  await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, deny);
  t.git("remote", "add", "origin", `http://t0ken@127.0.0.1:${server.addr.port}/team/app.git`);
  const { error, text } = await t.call("git", { action: "fetch" });
  assert.match(error.message, /prompts disabled|unable to get password/);
  assert.doesNotMatch(text + (await t.tool("remote")).output, /t0ken/);
});
