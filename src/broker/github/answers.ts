// The parts of GitHub's answers that results use.
import * as z from "zod";
import type { Issue, IssueComment } from "../../threads/issue_messages.ts";

const text = z.string().nullish().transform((text) => (text ?? "").toWellFormed());
/** GitHub itself shows a deleted account as "ghost". */
const login = z.object({ login: text }).nullish().transform((user) => user?.login ?? "ghost");

export const issueAnswer = z.object({
  number: z.number(),
  title: text,
  body: text,
  state: z.enum(["open", "closed"]),
  user: login,
  labels: z.array(z.object({ name: text })),
  assignees: z.array(login).nullish(),
  updated_at: text,
  html_url: text,
  pull_request: z.unknown().optional(),
}).transform((found): { issue: Issue; isPullRequest: boolean } => ({
  issue: {
    number: found.number,
    title: found.title,
    state: found.state,
    author: found.user,
    labels: found.labels.map(({ name }) => name),
    assignees: found.assignees ?? [],
    updated: found.updated_at,
    url: found.html_url,
    body: found.body,
  },
  isPullRequest: Boolean(found.pull_request),
}));

export const commentsAnswer = z.array(
  z.object({ user: login, created_at: text, body: text })
    .transform(({ user, created_at, body }): IssueComment => ({ author: user, created: created_at, body })),
);

export const newCommentAnswer = z.object({ html_url: z.string() });
