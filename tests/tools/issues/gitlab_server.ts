// A small GitLab on loopback: the issue and note endpoints of REST v4, with offset pages.

export const TOKEN = "tok-4f9a1c7e22b85d03";
const WHEN = "2026-01-02T03:04:05.000Z";

export class GitLab {
  /** Every request so far: `{ method, path, query, token, isBearer, body }`. */
  requests = [];
  issues = [];
  /** Set it to answer in the server's place. */
  intercept;
  #server;
  #closing = Promise.withResolvers();

  /** `prefix` is the path that GitLab is installed under. With `tls`, which is `{ cert, key }`, it serves https. */
  constructor({ project = "team/app", prefix = "", count = 3, isPublic = false, tls } = {}) {
    Object.assign(this, { project, prefix, isPublic });
    const options = { hostname: "127.0.0.1", port: 0, onListen() {}, ...tls };
    this.#server = Deno.serve(options, (request) => this.#serve(request));
    this.host = `127.0.0.1:${this.#server.addr.port}`;
    this.url = `${tls ? "https" : "http"}://${this.host}${prefix}`;
    for (let iid = 1; iid <= count; iid++) {
      this.issues.push({
        id: 9000 + iid,
        iid,
        title: `Fault ${iid}`,
        description: iid === 1 ? "It breaks on café." : null,
        state: "opened",
        labels: iid === 2 ? ["bug", "a&b"] : [],
        author: { username: "reporter" },
        assignees: iid === 2 ? [{ username: "fixer" }] : [],
        created_at: WHEN,
        updated_at: WHEN,
        web_url: `${this.url}/${project}/-/issues/${iid}`,
        notes: [],
      });
    }
  }

  addNote(iid, body, system = false) {
    const { notes } = this.issues[iid - 1];
    notes.push({ id: 500 + notes.length, body, system, author: { username: "reporter" }, created_at: WHEN });
    return notes.at(-1);
  }

  /** A response that does not come until the server closes. */
  stall = () => this.#closing.promise.then(() => new Response());

  async #serve(request) {
    const { pathname: path, searchParams } = new URL(request.url);
    const token = request.headers.get("private-token") ?? request.headers.get("authorization")?.replace("Bearer ", "");
    const isBearer = /^Bearer /.test(request.headers.get("authorization"));
    const text = await request.text();
    const query = Object.fromEntries(searchParams);
    const seen = { method: request.method, path, query, token, isBearer, body: text ? JSON.parse(text) : undefined };
    this.requests.push(seen);
    return await this.intercept?.(seen) ?? this.#route(seen);
  }

  #route({ method, path, query, token, body }) {
    if (token ? token !== TOKEN : method !== "GET") return failure(401, "Unauthorized");
    const route = new RegExp(`^${this.prefix}/api/v4/projects/([^/]+)/issues(?:/(\\d+)(/notes)?)?$`).exec(path);
    if (!route) return new Response("<html>Not here</html>", { status: 404 });
    const [, project, iid, notes] = route;
    if (decodeURIComponent(project) !== this.project || !token && !this.isPublic) {
      return failure(404, "Project Not Found");
    }
    if (!iid) return this.#list(query);
    const issue = this.issues[iid - 1];
    if (!issue) return failure(404, "Not found");
    if (notes && !token) return failure(401, "Unauthorized");
    if (notes && method === "GET") return page(query.sort === "asc" ? issue.notes : issue.notes.toReversed(), query);
    if (notes) {
      if (/^\/close\s*$/im.test(body.body.replaceAll("\r", "").trim())) issue.state = "closed";
      return Response.json(this.addNote(iid, body.body), { status: 201 });
    }
    if (method === "PUT") issue.state = { close: "closed", reopen: "opened" }[body.state_event];
    return Response.json(shown(issue));
  }

  #list(query) {
    const { state = "all", labels, assignee_username: assignee } = query;
    if (!["all", "opened", "closed"].includes(state)) {
      return Response.json({ error: "state does not have a valid value" }, { status: 400 });
    }
    const matching = this.issues.filter((issue) =>
      ["all", issue.state].includes(state) && (labels?.split(",") ?? []).every((it) => issue.labels.includes(it)) &&
      (!assignee || issue.assignees.some(({ username }) => username === assignee))
    );
    return page(matching.toReversed().map(shown), query);
  }

  async [Symbol.asyncDispose]() {
    this.#closing.resolve();
    await this.#server.shutdown();
  }
}

const failure = (status, words) => Response.json({ message: `${status} ${words}` }, { status });
const shown = ({ notes, ...issue }) => ({ ...issue, user_notes_count: notes.filter((note) => !note.system).length });

function page(all, query) {
  const [number, size] = [Number(query.page ?? 1), Math.min(100, Number(query.per_page ?? 20))];
  const headers = { "x-next-page": number * size < all.length ? `${number + 1}` : "" };
  return Response.json(all.slice((number - 1) * size, number * size), { headers });
}
