// A small GitHub Enterprise on a Unix socket. gh's `http_unix_socket` sends it every request, whatever the host.
import { execFileSync, spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { scenario } from "../../support/scenario.ts";

export const HOST = "127.0.0.1";
export const TOKEN = "token-from-the-environment";
export const PROJECT = { repo: "acme/widgets", hostname: HOST };
const GH = spawnSync("sh", ["-c", "command -v gh"], { encoding: "utf8" }).stdout?.trim();
/** The server's own PATH may hold only git. */
export const PATH_WITH_GH = `${dirname(GH ?? "")}:${Deno.env.get("PATH")}`;

export const issue = (number, fields = {}) => ({
  number,
  title: `Issue ${number}`,
  body: null,
  state: "open",
  user: { login: "author" },
  labels: [],
  assignees: [],
  updated_at: "2024-05-01T00:00:00Z",
  html_url: `https://${HOST}/acme/widgets/issues/${number}`,
  ...fields,
});

export function addRemotes(folder, remotes) {
  execFileSync("git", ["init", "-q", folder]);
  for (const remote of Object.entries(remotes)) execFileSync("git", ["-C", folder, "remote", "add", ...remote]);
}

class GitHub {
  issues = [issue(1)];
  comments = [];
  requests = [];
  /** Set it to answer in place of the server. */
  answer;

  async handle(request) {
    const { pathname: path, searchParams } = new URL(request.url);
    const { method, headers } = request;
    const body = method === "GET" ? undefined : await request.json();
    const query = Object.fromEntries(searchParams);
    this.requests.push({ method, path, query, body, host: headers.get("host"), token: headers.get("authorization") });
    if (this.answer) return this.answer(this.requests.at(-1));
    if (!headers.has("authorization")) return Response.json({ message: "Must authenticate" }, { status: 401 });
    const [known, number, comments] = /^\/api\/v3\/repos\/acme\/widgets\/issues(?:\/(\d+)(\/comments)?)?$/.exec(path) ??
      [];
    const found = this.issues.find((it) => it.number === Number(number));
    if (!known || (number && !found)) return Response.json({ message: "Not Found" }, { status: 404 });
    if (method === "GET") {
      return number && !comments ? Response.json(found) : pageOf(comments ? this.comments : this.issues, query);
    }
    if (comments) {
      this.comments.push({ ...body, user: { login: "author" }, created_at: "2024-05-02T00:00:00Z" });
      return Response.json({ html_url: `${found.html_url}#issuecomment-${this.comments.length}` }, { status: 201 });
    }
    if (!found) this.issues.push(issue(this.issues.length + 1));
    const changed = Object.assign(found ?? this.issues.at(-1), {
      ...body,
      ...body.labels && { labels: body.labels.map((name) => ({ name })) },
      ...body.assignees && { assignees: body.assignees.map((login) => ({ login })) },
    });
    return Response.json(changed, { status: found ? 200 : 201 });
  }
}

function pageOf(items, { page, per_page }) {
  const end = page * per_page;
  const headers = end < items.length ? { link: `<https://${HOST}/?page=${Number(page) + 1}>; rel="next"` } : {};
  return Response.json(items.slice(end - per_page, end), { headers });
}

/** A scenario whose server runs the real gh. `logins` is the text of gh's hosts.yml. */
export function withGitHub(name, { flags = ["--issues"], env = {}, logins = "", ...options }, body) {
  const needs = { start: false, ignore: !GH, posix: "a Unix socket" };
  scenario(GH ? name : `${name} (needs gh)`, needs, async (t) => {
    const github = new GitHub();
    const path = `${t.base}/api.sock`;
    const server = Deno.serve({ path, onListen() {} }, (request) => github.handle(request));
    t.write({ "../gh/config.yml": `version: "1"\nhttp_unix_socket: ${path}\n`, "../gh/hosts.yml": logins });
    const tokens = { GH_TOKEN: "", GITHUB_TOKEN: "", GITHUB_ENTERPRISE_TOKEN: "", GH_ENTERPRISE_TOKEN: TOKEN };
    try {
      const own = { PATH: PATH_WITH_GH, GH_CONFIG_DIR: `${t.base}/gh`, GH_HOST: HOST };
      await t.start({ ...options, flags, env: { ...own, ...tokens, ...env } });
      await body(t, github);
    } finally {
      await server.shutdown();
    }
  });
}
