import * as z from "zod";
import { ToolError } from "../../base/errors.ts";
import { requireWritableServer } from "../../policy/refusals.ts";
import { changesIssues, type IssueAnswer, type IssuePaging, type IssueRequest } from "../../threads/issue_messages.ts";
import { findProgram } from "../programs/user_programs.ts";
import type { Scope } from "../scope.ts";
import { commentsAnswer, issueAnswer, newCommentAnswer } from "./answers.ts";
import { MAY_HAVE_LANDED } from "./failures.ts";
import { type ApiCall, callApi, type Project } from "./gh.ts";
import { findProject } from "./project.ts";

type Api = <T>(shape: z.ZodType<T>, call: ApiCall) => Promise<{ value: T; more: boolean }>;

/** What `BrokerService.githubIssues` does. */
export async function githubIssues(request: IssueRequest, scope: Scope): Promise<IssueAnswer> {
  const { settings } = scope;
  if (changesIssues(request)) requireWritableServer(settings);
  if (!settings.issues && !settings.gitNetwork) {
    throw new ToolError(
      "NOT_ALLOWED",
      "github_issues uses the network, which this server may not.",
      "Ask the owner to start the server with --issues or --git-network.",
    );
  }
  // Before the project, so that a dry run reports a missing gh too.
  findProgram("gh", scope);
  const project = await findProject(request, scope);
  return { project: `${project.host}/${project.repo}`, ...await perform(request, apiOf(project, scope)) };
}

function apiOf(project: Project, scope: Scope): Api {
  return async (shape, call) => {
    const { json, more } = await callApi(project, call, scope);
    const { success, data } = shape.safeParse(json);
    if (success) return { value: data, more };
    const hint = call.method === "GET" ? "Check that the host runs GitHub." : MAY_HAVE_LANDED;
    throw new ToolError("IO", `${project.host} did not answer as GitHub does.`, hint);
  };
}

async function perform(request: IssueRequest, api: Api): Promise<Omit<IssueAnswer, "project">> {
  if (request.action === "locate") return {};
  if (request.action === "list") {
    const { state, labels, assignees } = request;
    const query = { state, labels: labels?.join(","), assignee: assignees?.[0], ...paging(request) };
    const { value, more } = await api(z.array(issueAnswer), { method: "GET", query });
    return { issues: value.filter(({ isPullRequest }) => !isPullRequest).map(({ issue }) => issue), more };
  }
  if (request.action === "create") {
    const { title, body, labels, assignees } = request;
    const { value } = await api(issueAnswer, { method: "POST", body: { title, body, labels, assignees } });
    return { issue: value.issue };
  }

  const { number } = request;
  if (!Number.isSafeInteger(number)) throw new ToolError("VALIDATION", "number is not whole.", "Take it from list.");
  const path = `/${number}`;
  // The same addresses would edit or close a pull request.
  const { issue, isPullRequest } = (await api(issueAnswer, { method: "GET", path })).value;
  if (isPullRequest) {
    throw new ToolError("VALIDATION", `#${number} is a pull request, not an issue.`, "Take a number from list.");
  }
  const update = async (body: ApiCall["body"]): Promise<Pick<IssueAnswer, "issue">> => ({
    issue: (await api(issueAnswer, { method: "PATCH", path, body })).value.issue,
  });
  switch (request.action) {
    case "view": {
      const call = { method: "GET", path: `${path}/comments`, query: paging(request) } as const;
      const { value, more } = await api(commentsAnswer, call);
      return { issue, comments: value, more };
    }
    case "comment": {
      const call = { method: "POST", path: `${path}/comments`, body: { body: request.body } } as const;
      return { url: (await api(newCommentAnswer, call)).value.html_url };
    }
    case "edit":
      return await update({
        title: request.title,
        body: request.body,
        labels: request.labels && [...new Set([...issue.labels, ...request.labels])],
        assignees: request.assignees && [...new Set([...issue.assignees, ...request.assignees])],
      });
    case "close":
      return await update({ state: "closed", state_reason: request.reason });
    case "reopen":
      return await update({ state: "open" });
  }
}

function paging({ limit, page }: IssuePaging): ApiCall["query"] {
  return { per_page: limit, page };
}
