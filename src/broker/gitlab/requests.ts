import { ToolError } from "../../base/errors.ts";
import { isGranted } from "../../base/permissions.ts";
import { requireWritableServer } from "../../policy/refusals.ts";
import {
  changesIssues,
  type IssueAnswer,
  type IssueOperation,
  type IssueRequest,
} from "../../threads/issue_messages.ts";
import { requireAllowedRemote } from "../git/remote_url.ts";
import type { Scope } from "../scope.ts";
import { commentsFrom, issueFrom, listFrom, requireNote } from "./answers.ts";
import { IssuesApi } from "./api.ts";
import { findProject } from "./project.ts";
import { withoutQuickActions } from "./quick_actions.ts";
import { withToken } from "./token.ts";
import { requireKnownSite } from "./trust.ts";

/** Answers one request of gitlab_issues. No token is looked up until every check has passed. */
export async function gitlabIssues(request: IssueRequest, scope: Scope): Promise<IssueAnswer> {
  const { settings } = scope;
  if (changesIssues(request)) requireWritableServer(settings);
  if (!settings.issues && !settings.gitNetwork) {
    throw new ToolError("NOT_ALLOWED", "Issue trackers are off.", "Ask the owner to start the server with --issues.");
  }
  const found = await findProject(request, scope);
  const { site } = found;
  const path = site.pathname.slice(1) + found.path;
  const port = site.port || (site.protocol === "http:" ? "80" : "443");
  requireAllowedRemote({ scheme: site.protocol.slice(0, -1), host: site.hostname, port, path }, settings);
  await requireKnownSite(site, scope);
  if (!isGranted({ name: "net", host: `${site.hostname}:${port}` })) {
    const hint = "Ask the owner to start the server with Deno's -A flag.";
    throw new ToolError("NOT_ALLOWED", `Deno's permissions do not let the server reach ${site.host}.`, hint);
  }
  const project = `${site.host}/${path}`;
  if (request.action === "locate") return { project };
  const use = { site, onlyReads: !changesIssues(request) };
  return { project, ...await withToken(use, scope, (token) => perform(request, new IssuesApi(found, token))) };
}

async function perform(operation: IssueOperation, api: IssuesApi): Promise<Omit<IssueAnswer, "project">> {
  switch (operation.action) {
    case "list": {
      const { state, labels, assignees, limit, page } = operation;
      const { json, more } = await api.send("GET", "", {
        state: state === "open" ? "opened" : state,
        labels: labels?.join(","),
        assignee_username: assignees?.[0],
        per_page: limit,
        page,
      });
      return { issues: listFrom(json).map((issue) => ({ ...issueFrom(issue), body: undefined })), more };
    }
    case "view": {
      const { limit, page } = operation;
      const issue = issueFrom((await api.send("GET", routeOf(operation))).json);
      const order = { order_by: "created_at", sort: "asc" };
      const { json, more } = await api.send("GET", `${routeOf(operation)}/notes`, { ...order, per_page: limit, page });
      return { issue, comments: commentsFrom(json), more };
    }
    case "comment": {
      const body = withoutQuickActions(operation.body);
      requireNote((await api.send("POST", `${routeOf(operation)}/notes`, { body })).json);
      return {};
    }
    case "close":
    case "reopen":
      return { issue: issueFrom((await api.send("PUT", routeOf(operation), { state_event: operation.action })).json) };
    default:
      throw new ToolError("VALIDATION", `GitLab has no ${operation.action} here.`, "Use GitLab's own pages for it.");
  }
}

function routeOf({ number }: { number: number }): string {
  if (Number.isSafeInteger(number) && number > 0) return `/${number}`;
  throw new ToolError("VALIDATION", "number must be a whole number from 1.", "The action list shows each number.");
}
