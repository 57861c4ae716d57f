import { ToolError } from "../../base/errors.ts";
import { readEnv } from "../../base/permissions.ts";
import { parseRemoteUrl } from "../git/remote_url.ts";
import { hasRootRemote } from "../git/remotes.ts";
import type { Scope } from "../scope.ts";

const LOOPBACK_WITH_PORT = /^(localhost|127\.0\.0\.1|\[::1\]):\d+(\/|$)/;

/** Refuses a site whose scheme, host and port come from the agent alone. Only a site that passes gets a request. */
export async function requireKnownSite({ origin, host }: URL, scope: Scope): Promise<void> {
  const named = [readEnv("GITLAB_HOST") ?? [], scope.settings.gitRemoteAllow].flat();
  // Where the owner wrote a scheme for this host, a bare mention of it adds no other.
  const withScheme = named.filter((name) => name.includes("://") && URL.parse(name)?.host === host);
  if ((withScheme.length > 0 ? withScheme : named).flatMap(originsNamedBy).includes(origin)) return;
  if (await hasRootRemote(scope, ({ fetch, push }) => [fetch, ...push].map(originOfRemote).includes(origin))) return;
  throw new ToolError(
    "NOT_ALLOWED",
    `${origin} is not GITLAB_HOST, on --git-remote-allow or a remote of a root. The scheme and port must match too.`,
    `If this is your GitLab, ask the owner to start the server with GITLAB_HOST=${origin}.`,
  );
}

/** A host without a scheme does not permit http, unless nothing would leave the machine. */
function originsNamedBy(name: string): (string | undefined)[] {
  const schemes = name.includes("://") ? [""] : LOOPBACK_WITH_PORT.test(name) ? ["https://", "http://"] : ["https://"];
  return schemes.map((scheme) => URL.parse(scheme + name)?.origin);
}

/** A remote with another scheme, such as ssh, allows https on its host. */
function originOfRemote(url: string): string | undefined {
  if (/^https?:\/\//i.test(url)) return URL.parse(url)?.origin;
  const remote = parseRemoteUrl(url);
  return remote && URL.parse(`https://${remote.host}`)?.origin;
}
