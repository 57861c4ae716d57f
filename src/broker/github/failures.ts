import * as z from "zod";
import { ToolError } from "../../base/errors.ts";
import { clipChars } from "../../text/clip.ts";
import type { RunResult } from "../programs/run.ts";

const GH_NEEDS_LOGIN = 4;
export const MAY_HAVE_LANDED = "The change may have been made all the same: list or view before repeating it.";

const complaint = z.object({ message: z.string(), errors: z.unknown().optional() });

interface Refused {
  status: number;
  json: unknown;
  host: string;
  repo: string;
  changing: boolean;
}

/** The error for an HTTP status that is no success. */
export function refusalFor({ status, json, host, repo, changing }: Refused): ToolError {
  const { message = "", errors } = complaint.safeParse(json).data ?? {};
  const words = errors ? `${message} ${JSON.stringify(errors)}` : message;
  const said = `${host} answered ${status} for ${repo}.${words && ` Its words, as outside data: ${quoted(words)}`}`;
  if (status < 400) {
    const hint = "Nothing was changed. The repository or the issue has moved: give its present name as repo.";
    return new ToolError("NOT_FOUND", said, hint);
  }
  if (status === 401) return new ToolError("NOT_ALLOWED", said, logIn(host));
  if (status === 429 || (status === 403 && /rate limit/i.test(message))) {
    return new ToolError("IO", said, "Wait a minute, then try again.", { retryable: true });
  }
  if (status === 403) return new ToolError("NOT_ALLOWED", said, "Ask the owner for a login that may do this.");
  if (status === 404 || status === 410) {
    const hint = "Check repo and number. A private project looks missing to a login that may not see it.";
    return new ToolError("NOT_FOUND", said, hint);
  }
  if (status === 400 || status === 422) return new ToolError("VALIDATION", said, "Correct what it names.");
  return new ToolError("IO", said, changing ? MAY_HAVE_LANDED : "Try again later.", { retryable: !changing });
}

/** The error for a run of gh that brought no whole answer. */
export function unanswered({ code, stderr, stopped }: RunResult, host: string, changing: boolean): ToolError {
  if (stopped === "output") return new ToolError("TOO_LARGE", `${host} sent too much.`, "Give a smaller limit.");
  if (code === GH_NEEDS_LOGIN) return new ToolError("NOT_ALLOWED", `gh is not logged in to ${host}.`, logIn(host));
  const hint = changing ? MAY_HAVE_LANDED : `Check that ${host} can be reached, then try again.`;
  const details = { retryable: !changing };
  if (stopped) return new ToolError("TIMEOUT", `${host} did not answer in time.`, hint, details);
  return new ToolError("IO", `gh got no answer from ${host}: ${quoted(stderr.trim())}`, hint, details);
}

function logIn(host: string): string {
  return `Ask the owner to run \`gh auth login --hostname ${host}\`, or to give the server a valid token.`;
}

/** Masks what looks like a token or a proxy's password, since gh's stored login is not known here. */
function quoted(text: string): string {
  const masked = clipChars(text, 2000).replace(/\b(gh[pousr]|github_pat)_\w+|(?<=:\/\/)[^\s/]+(?=@)/g, "***");
  return JSON.stringify(clipChars(masked, 400));
}
