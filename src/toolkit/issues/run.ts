import { ToolError } from "../../base/errors.ts";
import { requireWritableServer } from "../../policy/refusals.ts";
import { clipBytes } from "../../text/clip.ts";
import { changesIssues, type IssueAnswer, type IssueOperation, type IssuePlace } from "../../threads/issue_messages.ts";
import type { ToolContext } from "../tool.ts";
import type { IssueArguments, IssueResult } from "./input.ts";
import { operationOf } from "./operation.ts";
import { listResult, viewResult } from "./results.ts";

export { renderIssues } from "./results.ts";

const SHOWN_TO_APPROVER = 8000;

/** One call of github_issues or gitlab_issues. The broker checks the flags, the host and the allow list. */
export async function runIssues(
  tracker: "github" | "gitlab",
  args: IssueArguments,
  context: ToolContext,
): Promise<IssueResult> {
  const { action, number, dry_run } = args;
  const { broker, settings } = context;
  if (action !== "list" && action !== "view") requireWritableServer(settings);
  const operation = operationOf(args);
  const place = await placeOf(args, context);
  const send = (operation: IssueOperation): Promise<IssueAnswer> =>
    broker[`${tracker}Issues`]({ ...place, ...operation });
  if (!changesIssues(operation)) {
    return (action === "list" ? listResult : viewResult)(await send(operation), args, settings);
  }

  const { project } = await send({ action: "locate" });
  const subject = `${action} ${project}${number === undefined ? "" : `#${number}`}`;
  if (dry_run) {
    const note = "Nothing was sent, so the tracker may still refuse it.";
    return { status: "simulated", action, project, number, note };
  }
  const intent = {
    description: describe(subject, operation),
    paths: place.folder ? [place.folder] : [],
    destructive: operation.action === "edit" && (operation.title ?? operation.body) !== undefined,
  };
  const { issue, url = issue?.url } = await context.changeWithoutUndo(intent, () => send(operation));
  const facts = { number: issue?.number ?? number, state: issue?.state, url };
  return { status: "applied", action, project, ...facts, note: "backup cannot undo this." };
}

async function placeOf(
  { path, repo, hostname, base_url }: IssueArguments,
  { policy }: ToolContext,
): Promise<IssuePlace> {
  const host = hostname || base_url || undefined;
  if (repo && path) throw new ToolError("VALIDATION", "path and repo each name a project.", "Give only one of them.");
  if (repo) return { repo, host };
  const found = await policy.resolve(path || ".", "read");
  const folder = policy.existing(found).kind === "dir" ? found : policy.parent(found) ?? found;
  return { folder: folder.real, host };
}

function describe(subject: string, operation: IssueOperation): string {
  const parts = Object.entries(operation)
    .filter(([name, value]) => name !== "action" && name !== "number" && value !== undefined)
    .sort(([a], [b]) => Number(a === "body") - Number(b === "body"))
    .map(([name, value]) => `${name}: ${name === "body" ? value : JSON.stringify(value)}`);
  const whole = [subject, ...parts].join("\n");
  const shown = clipBytes(whole, SHOWN_TO_APPROVER);
  return shown === whole ? whole : `${shown}\n[${whole.length - shown.length} more characters will be sent]`;
}
