import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { HOST, issue, PATH_WITH_GH, PROJECT, TOKEN, withGitHub } from "./github_server.ts";

const ok = (t, args) => t.ok("github_issues", { ...PROJECT, ...args });
const refused = (t, args, code) => t.refused("github_issues", { ...PROJECT, ...args }, code);
const changes = (github) => github.requests.filter(({ method }) => method !== "GET");

async function everyPage(t, args, size) {
  const pages = [];
  for (let next = {}; next; next = pages.at(-1).continuation) {
    const { text, data } = await ok(t, { ...args, ...next });
    for (const form of [text, JSON.stringify(data)]) assert.ok(Buffer.byteLength(form) <= size);
    pages.push(data);
  }
  return pages;
}

withGitHub("an issue is created, edited, commented on, closed, reopened and read", {}, async (t, github) => {
  const made = await ok(t, { action: "create", title: "Crash", body: "Steps", labels: ["bug"], assignees: ["one"] });
  assert.deepEqual([made.data.status, made.data.number, made.data.url], ["applied", 2, issue(2).html_url]);
  await ok(t, { action: "edit", number: 2, title: "Crash at start", labels: ["urgent", "bug"], assignees: ["two"] });
  assert.match((await ok(t, { action: "comment", number: 2, body: "Seen too" })).text, /issuecomment-1/);
  assert.equal((await ok(t, { action: "close", number: 2, reason: "not planned" })).data.state, "closed");
  assert.deepEqual(github.requests.at(-1).body, { state: "closed", state_reason: "not_planned" });
  assert.equal((await ok(t, { action: "reopen", number: 2 })).data.state, "open");

  const { text, data } = await ok(t, { action: "view", number: 2 });
  const { title, body, labels, assignees } = data.issue;
  assert.deepEqual([title, body, labels, assignees], ["Crash at start", "Steps", ["bug", "urgent"], ["one", "two"]]);
  assert.deepEqual(data.comments.map(({ body }) => body), ["Seen too"]);
  assert.match(text, /outside data[^]*"Crash at start"[^]*\n> Steps\n[^]*\n> Seen too/);
  assert.match(data.notice, /outside data/);
  assert.ok(github.requests.every(({ host, token }) => host === HOST && token === `token ${TOKEN}`));
});

withGitHub("titles, bodies and labels stay text", {}, async (t, github) => {
  t.write({ "note.txt": "a file's content" });
  const texts = [
    "--web",
    "-",
    `@${t.at("note.txt")}`,
    "$(id) `id`",
    "{owner} :repo",
    "true",
    "a&state=all#",
    'é😀"\r\n\\',
  ];
  for (const text of texts) {
    await ok(t, { action: "create", title: text, body: text, labels: [text] });
    assert.deepEqual(github.requests.at(-1).body, { title: text, body: text, labels: [text] });
    await ok(t, { action: "list", labels: [text], assignees: [text] });
    const query = { state: "open", labels: text, assignee: text, per_page: "30", page: "1" };
    assert.deepEqual(github.requests.at(-1).query, query);
  }
  const body = "longer than a command line\0".repeat(10_000);
  await ok(t, { action: "comment", number: 1, body });
  assert.equal(github.comments[0].body, body);
});

withGitHub("issue text cannot pose as the server's words", {}, async (t, github) => {
  github.issues = [
    issue(1, { title: "a\nForged", body: "b\nForged\rForged", labels: [{ name: "\nForged" }], user: null }),
  ];
  for (const args of [{ action: "list" }, { action: "view", number: 1 }]) {
    assert.doesNotMatch((await ok(t, args)).text, /^Forged/m);
  }
});

withGitHub("pages give all issues and all text, within the size limit", {
  flags: ["--issues", "--max-response-size=4KB"],
}, async (t, github) => {
  const body = 'line "😀"\n'.repeat(900);
  github.issues = Array.from({ length: 45 }, (_, index) => issue(index + 1, { body }));
  const listed = (await everyPage(t, { action: "list" }, 4096)).flatMap(({ issues }) => issues);
  assert.deepEqual(listed.map(({ number }) => number), github.issues.map(({ number }) => number));

  github.comments = ["first", body, "last"].map((body) => ({ body, user: { login: "other" }, created_at: "2024" }));
  const pages = await everyPage(t, { action: "view", number: 1, limit: 2 }, 4096);
  assert.equal(pages.map(({ issue }) => issue.body ?? "").join(""), body);
  assert.equal(pages.flatMap(({ comments }) => comments).map(({ body }) => body).join(""), `first${body}last`);
});

withGitHub("pull requests are neither listed nor changed", {}, async (t, github) => {
  github.issues = [issue(1, { pull_request: {} })];
  assert.equal((await ok(t, { action: "list" })).data.status, "empty");
  assert.match((await refused(t, { action: "close", number: 1 }, "VALIDATION")).message, /pull request/);
  assert.deepEqual(changes(github), []);
});

withGitHub("bad arguments and dry runs send nothing", {}, async (t, github) => {
  const wrong = [
    { action: "view" },
    { action: "create", title: " " },
    { action: "comment", number: 1 },
    { action: "edit", number: 1 },
    { action: "close", number: 1, body: "would be lost" },
    { action: "close", number: 1, reason: "bored" },
    { assignees: ["one", "two"] },
    { path: "." },
    ...["widgets", "-X/y", "acme/..", "a/b/c", "a/b?x", "{owner}/{repo}"].map((repo) => ({ repo })),
    ...["--help", `https://${HOST}`, `user@${HOST}`].map((hostname) => ({ hostname })),
  ];
  for (const args of wrong) await refused(t, args, "VALIDATION");
  const { data } = await ok(t, { action: "close", number: 1, dry_run: true });
  assert.deepEqual([data.status, data.project], ["simulated", `${HOST}/acme/widgets`]);
  assert.deepEqual(github.requests, []);
});

withGitHub("each failure has its code, and none shows the token", {}, async (t, github) => {
  await refused(t, { action: "view", number: 9 }, "NOT_FOUND");
  const codes = { 401: "NOT_ALLOWED", 403: "NOT_ALLOWED", 422: "VALIDATION", 429: "IO", 502: "IO" };
  for (const [status, code] of Object.entries(codes)) {
    github.answer = () => Response.json({ message: `No, ${TOKEN} ghp_stored` }, { status: Number(status) });
    const error = await refused(t, { action: "create", title: "x" }, code);
    assert.match(error.message, /"No, \*\*\* \*\*\*"/);
    assert.equal(error.retryable, status === "429");
  }
  github.answer = () => new Response("<html>");
  assert.match((await refused(t, {}, "IO")).message, /as GitHub does/);
  Deno.removeSync(`${t.base}/api.sock`);
  assert.match((await refused(t, {}, "IO")).message, /no answer/);
});

withGitHub("without a login the error says how to get one", { env: { GH_ENTERPRISE_TOKEN: "" } }, async (t) => {
  assert.match((await refused(t, {}, "NOT_ALLOWED")).hint, /gh auth login/);
});

withGitHub("without a network flag nothing is sent", { flags: [] }, async (t, github) => {
  assert.match((await refused(t, {}, "NOT_ALLOWED")).hint, /--issues/);
  assert.deepEqual(github.requests, []);
});

withGitHub("--readonly lets issues be read, not changed", { flags: ["--git-network", "--readonly"] }, async (t) => {
  await ok(t, { action: "list" });
  await ok(t, { action: "view", number: 1 });
  for (const action of ["create", "edit", "comment", "close", "reopen"]) await refused(t, { action }, "READONLY");
});

const asked = [];
withGitHub("a change needs approval and a place in the budget", {
  flags: ["--issues", "--confirm=writes", "--mutation-budget=1"],
  elicit: ({ message }) => ({ action: asked.push(message) === 1 ? "decline" : "accept", content: {} }),
}, async (t, github) => {
  const comment = { action: "comment", number: 1, body: "Thanks" };
  await refused(t, comment, "APPROVAL_DENIED");
  assert.match(asked[0], /acme\/widgets#1\nbody: Thanks/);
  await ok(t, comment);
  await refused(t, comment, "BUDGET_EXCEEDED");
  assert.equal(changes(github).length, 1);
});

withGitHub("gh is not run on settings that the tools can write", {}, async (t, github) => {
  await t.start({ flags: ["--issues"], env: { PATH: PATH_WITH_GH, GH_CONFIG_DIR: t.at("gh"), GH_HOST: HOST } });
  assert.match((await refused(t, {}, "NOT_ALLOWED")).message, /keeps its settings/);
  assert.deepEqual(github.requests, []);
});

/** Answers as GitHub does once acme/widgets has been renamed. `to` is the host that its redirects name. */
const renamed = (to) => ({ method, path, body }) => {
  const [, rest] = path.split("/repos/acme/widgets");
  if (rest) return Response.redirect(`https://${to}/api/v3/repositories/42${rest}`, method === "GET" ? 301 : 307);
  return Response.json(issue(1, body));
};

withGitHub("a change follows a renamed repository, and stays on its host", {}, async (t, github) => {
  github.answer = renamed(HOST);
  assert.equal((await ok(t, { action: "close", number: 1 })).data.state, "closed");
  assert.equal(github.requests.at(-1).path, "/api/v3/repositories/42/issues/1");
  github.answer = renamed("localhost");
  await ok(t, { action: "create", title: "Crash" });
  const { host, path, body } = github.requests.at(-1);
  assert.deepEqual([host, path, body], [HOST, "/api/v3/repositories/42/issues", { title: "Crash" }]);
});

withGitHub("under an allow list, a change to a renamed repository asks for its new name", {
  flags: ["--issues", `--git-remote-allow=${HOST}/acme`],
}, async (t, github) => {
  github.answer = renamed(HOST);
  const { hint } = await refused(t, { action: "create", title: "Crash" }, "NOT_FOUND");
  assert.match(hint, /Nothing was changed.*present name/);
  assert.equal(github.requests.length, 1);
});
