import { dirname } from "node:path";
import { ToolError } from "../../errors.ts";
import { readEnv } from "../../permissions.ts";
import { runGit } from "../git/run_git.ts";
import type { Scope } from "../scope.ts";

export interface Token {
  secret: string;
  /** GitLab takes an OAuth token only as a bearer token. */
  oauth: boolean;
}

const helperAnswers = new Map<string, Promise<Token | undefined>>();

/** The token for a site that has passed `requireKnownSite`. Without one, public projects can still be listed. */
export async function tokenFor(site: URL, scope: Scope): Promise<Token | undefined> {
  const secret = readEnv("GITLAB_TOKEN")?.trim();
  if (!secret && !helperAnswers.has(site.origin)) helperAnswers.set(site.origin, askHelper(site, scope));
  const token = secret ? { secret, oauth: false } : await helperAnswers.get(site.origin);
  // fetch quotes a header that it cannot send.
  if (!token || /^[!-~]+$/.test(token.secret)) return token;
  throw new ToolError(
    "NOT_ALLOWED",
    "The GitLab token holds characters that no token has.",
    "Ask the owner to set GITLAB_TOKEN to an access token, and restart the server.",
  );
}

async function askHelper({ protocol, host }: URL, scope: Scope): Promise<Token | undefined> {
  const stdin = `protocol=${protocol.slice(0, -1)}\nhost=${host}\n\n`;
  // Run where git finds no repository, so that only the user's own configuration chooses the helper.
  const options = { cwd: scope.store.path, stdin, env: { GIT_CEILING_DIRECTORIES: dirname(scope.store.path) } };
  const outcome = await runGit(["credential", "fill"], scope, options).catch(() => undefined);
  if (outcome?.code !== 0) return undefined;
  const secret = /^password=(.+)$/m.exec(outcome.stdout)?.[1];
  return secret ? { secret, oauth: /^username=oauth2$/m.test(outcome.stdout) } : undefined;
}
