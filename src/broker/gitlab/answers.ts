// Reads GitLab's JSON into the shapes that both trackers share.
import { ToolError } from "../../base/errors.ts";
import type { Issue, IssueComment } from "../../threads/issue_messages.ts";

export function issueFrom(json: unknown): Required<Issue> {
  const { iid, title, state, author, labels, assignees, updated_at, web_url, description } = fieldsOf(json);
  if (typeof iid !== "number") throw notGitLab();
  return {
    number: iid,
    title: textOf(title),
    state: state === "closed" ? "closed" : "open",
    author: userName(author),
    labels: listFrom(labels ?? []).map(textOf),
    assignees: listFrom(assignees ?? []).map(userName),
    updated: textOf(updated_at),
    url: textOf(web_url),
    body: textOf(description),
  };
}

/** Leaves out the notes that GitLab writes itself, such as "changed the description". */
export function commentsFrom(json: unknown): IssueComment[] {
  return listFrom(json).map(fieldsOf).filter(({ system }) => !system)
    .map(({ author, created_at, body, internal, confidential }) => ({
      author: userName(author),
      created: textOf(created_at),
      body: textOf(body),
      // Older versions call it confidential.
      ...(internal ?? confidential) === true && { internal: true },
    }));
}

/** Throws unless this is a note, so that a login page is not taken for success. */
export function requireNote(json: unknown): void {
  if (typeof fieldsOf(json).id !== "number") throw notGitLab();
}

export function listFrom(json: unknown): unknown[] {
  if (!Array.isArray(json)) throw notGitLab();
  return json;
}

function fieldsOf(json: unknown): Record<string, unknown> {
  return Object(json);
}

function textOf(json: unknown): string {
  return typeof json === "string" ? json : "";
}

function userName(json: unknown): string {
  return textOf(fieldsOf(json).username);
}

function notGitLab(): ToolError {
  return new ToolError("IO", "The answer did not come from GitLab's REST API.", "Check base_url, and any proxy.");
}
