import { ToolError } from "../../base/errors.ts";
import type { IssueOperation } from "../../threads/issue_messages.ts";
import type { IssueArguments } from "./input.ts";

const PARTS = ["number", "title", "body", "labels", "assignees", "state", "reason"] as const;
type Part = typeof PARTS[number];

const TAKES: Record<IssueArguments["action"], readonly Part[]> = {
  list: ["state", "labels", "assignees"],
  view: ["number"],
  create: ["title", "body", "labels", "assignees"],
  edit: ["number", "title", "body", "labels", "assignees"],
  comment: ["number", "body"],
  close: ["number", "reason"],
  reopen: ["number"],
};

/** What the arguments ask for. A part that the action would drop is refused, so that no text is lost unnoticed. */
export function operationOf(args: IssueArguments): IssueOperation {
  const { action, title, body, limit, page } = args;
  const given = PARTS.filter((name) => isGiven(args[name]));
  const stray = given.find((name) => !TAKES[action].includes(name));
  if (stray) {
    const more = stray === "body" ? " To say something, use the action comment." : "";
    throw new ToolError(
      "VALIDATION",
      `${action} does not take ${stray}.`,
      `It takes ${TAKES[action].join(", ")}.${more}`,
    );
  }
  const [labels, assignees] = [args.labels, args.assignees].map((names) => names?.length ? names : undefined);
  if (action === "list") {
    if (assignees && assignees.length > 1) {
      throw new ToolError("VALIDATION", "list filters by one assignee.", "List once for each.");
    }
    return { action, state: args.state ?? "open", labels, assignees, limit, page };
  }
  if (action === "create") return { action, title: text(args, "title"), body, labels, assignees };
  const { number } = args;
  if (number === undefined) {
    throw new ToolError("VALIDATION", `${action} needs number.`, "The action list shows each issue's number.");
  }
  switch (action) {
    case "view":
      return { action, number, limit, page };
    case "edit":
      if (given.length === 1 && body === undefined) {
        throw new ToolError("VALIDATION", "edit has nothing to change.", "Give title, body, labels or assignees.");
      }
      return { action, number, title: title ? text(args, "title") : undefined, body, labels, assignees };
    case "comment":
      return { action, number, body: text(args, "body") };
    case "close":
      return { action, number, reason: args.reason ? reasonOf(args.reason) : undefined };
    case "reopen":
      return { action, number };
  }
}

function isGiven(value: IssueArguments[Part]): boolean {
  return typeof value === "number" || Boolean(value?.length);
}

function text(args: IssueArguments, name: "title" | "body"): string {
  const value = args[name];
  if (value?.trim()) return value;
  throw new ToolError("VALIDATION", `${args.action} needs a ${name} that is not blank.`, `Give ${name}.`);
}

function reasonOf(given: string): "completed" | "not_planned" {
  const reason = given.toLowerCase().replace(/[ -]/, "_");
  if (reason === "completed" || reason === "not_planned") return reason;
  throw new ToolError("VALIDATION", "reason must be completed or not_planned.", "Put any explanation in a comment.");
}
