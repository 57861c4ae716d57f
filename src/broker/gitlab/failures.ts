import { type ErrorCode, ToolError } from "../../base/errors.ts";
import { clipChars } from "../../text/clip.ts";

const GET_TOKEN = "Ask the owner to set GITLAB_TOKEN to an access token with the api scope (read_api to read only), " +
  "and restart the server.";
const IF_MOVED = "If the project or GitLab has moved, give its present address as repo and base_url.";

/** The error for an answer that is no success. `json` is its body, with the token masked. */
export function failureOf({ status, headers }: Response, json: unknown, sentToken: boolean): ToolError {
  const fail = (code: ErrorCode, what: string, hint: string, details = {}): ToolError =>
    new ToolError(code, `${what} (HTTP ${status}).${quoted(json)}`, hint, { http_status: status, ...details });
  if (status < 400) return fail("NOT_ALLOWED", "GitLab answered with a redirect, which is never followed", IF_MOVED);
  switch (status) {
    case 401:
      return fail("NOT_ALLOWED", sentToken ? "GitLab did not accept the token" : "GitLab needs a token", GET_TOKEN);
    case 403:
      return fail("NOT_ALLOWED", "GitLab forbids this", `The account may lack the role for it. If not: ${GET_TOKEN}`);
    case 404: {
      const hint = "Check repo and number. If GitLab is installed under a path, end base_url with it. " +
        (sentToken ? "The token's account must be able to see the project." : "A private project needs GITLAB_TOKEN.");
      return fail("NOT_FOUND", "GitLab has no such project or issue", hint);
    }
    case 405:
      return fail("NOT_ALLOWED", "GitLab takes no change at this address, as when a project has moved", IF_MOVED);
    case 400:
    case 422:
      return fail("VALIDATION", "GitLab rejected the request", "Correct what it names, and try again.");
    case 429: {
      const seconds = /^\d{1,6}$/.exec(headers.get("retry-after") ?? "")?.[0];
      const hint = `Try again in ${seconds ? `${seconds} s` : "a minute"}.`;
      return fail("IO", "GitLab's rate limit was reached", hint, { retryable: true });
    }
    default:
      return fail("IO", "GitLab failed", "Try again later.", { retryable: status >= 500 });
  }
}

function quoted(json: unknown): string {
  const { message, error_description, error } = Object(json) as Record<string, unknown>;
  // A message about fields is an object of lists. Its keys are not masked, so they are left out.
  const words = [message ?? error_description ?? error]
    .flatMap((said) => typeof said === "object" ? Object.values(said ?? {}).flat() : said)
    .filter((said) => typeof said === "string").join("; ");
  return words && ` It said (outside data): ${JSON.stringify(clipChars(words, 300))}`;
}
