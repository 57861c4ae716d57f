import { dirname } from "node:path";
import { ToolError } from "../../base/errors.ts";
import { readEnv } from "../../base/permissions.ts";
import { runGit } from "../git/run_git.ts";
import type { Scope } from "../scope.ts";

export interface Token {
  secret: string;
  /** GitLab takes an OAuth token only as a bearer token. */
  oauth: boolean;
}

const helperAnswers = new Map<string, Promise<Token | undefined>>();

/**
 * Runs `send` with the token for a site that has passed `requireKnownSite`. Without one, public projects can still be
 * listed. A credential helper's token may expire within hours, or be good for git only. So if GitLab refuses it, the
 * helper is asked again, and then a request that only reads is sent with no token.
 */
export async function withToken<T>(
  { site, onlyReads }: { site: URL; onlyReads: boolean },
  scope: Scope,
  send: (token?: Token) => Promise<T>,
): Promise<T> {
  const secret = readEnv("GITLAB_TOKEN")?.trim();
  if (secret) return await send(checked({ secret, oauth: false }));
  const tried: (string | undefined)[] = [];
  let refusal: unknown;
  for (let round = 0; round < 2; round++) {
    if (!helperAnswers.has(site.origin)) helperAnswers.set(site.origin, askHelper(site, scope));
    const token = await helperAnswers.get(site.origin);
    if (tried.includes(token?.secret)) break;
    tried.push(token?.secret);
    try {
      return await send(checked(token));
    } catch (error) {
      if (!isRefusal(error)) throw error;
      refusal = error;
      helperAnswers.delete(site.origin);
    }
  }
  if (!onlyReads || tried.includes(undefined)) throw refusal;
  // Without a token a private project looks missing, which would hide the cause.
  return await send().catch(() => Promise.reject(refusal));
}

/** GitLab answers 401 to an expired token, and 403 to one without the scope. Neither request took effect. */
function isRefusal(error: unknown): boolean {
  return error instanceof ToolError && [401, 403].includes(Number(error.details.http_status));
}

function checked(token: Token | undefined): Token | undefined {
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
