// Decides which project a request means, and whether its host may be contacted.
import { ToolError } from "../../base/errors.ts";
import { readEnv } from "../../base/permissions.ts";
import type { IssuePlace } from "../../threads/issue_messages.ts";
import { parseRemoteUrl, requireAllowedRemote } from "../git/remote_url.ts";
import { hasRootRemote, remotesAt } from "../git/remotes.ts";
import { isReadable, type Scope } from "../scope.ts";
import { isLoggedIn, type Project } from "./gh.ts";

const GITHUB = "github.com";
const HOST = /^[a-z\d]([a-z\d.-]*[a-z\d])?(:\d{1,5})?$/;
/** Neither name can be "." or "..", or hold what an address or gh would interpret. */
const REPO = /^\w[\w.-]*\/(?!\.\.?$)[\w.-]+$/;

type Address = Pick<Project, "host" | "repo">;

export async function findProject({ folder, repo, host: given }: IssuePlace, scope: Scope): Promise<Project> {
  const named = given === undefined ? undefined : canonical(given);
  if (named !== undefined && !HOST.test(named)) {
    throw new ToolError("VALIDATION", "hostname is not a host's name.", "Give it with no scheme and no path.");
  }
  const address = repo === undefined
    ? await fromRemotes(folder, named, scope)
    : { host: named ?? GITHUB, repo: repo.replace(/\.git$/, "") };
  if (!REPO.test(address.repo)) {
    throw new ToolError(
      "VALIDATION",
      "The project is not named as owner/name.",
      "Give repo so, and a host as hostname.",
    );
  }
  const { host } = address;
  const [name, port] = host.split(":");
  requireAllowedRemote({ scheme: "https", host: name, port, path: address.repo }, scope.settings);

  const isListed = scope.settings.gitRemoteAllow.some((entry) => canonical(entry.split("/")[0]) === host);
  if (isDefault(host) || isListed || await hasRootRemote(scope, ({ fetch }) => addressOf(fetch)?.host === host)) {
    return { ...address, getsTokens: true };
  }
  if (await isLoggedIn(host, scope)) return { ...address, getsTokens: false };
  throw new ToolError(
    "NOT_ALLOWED",
    `Nothing but this call says that ${host} can be trusted with a token.`,
    `Ask the owner to run \`gh auth login --hostname ${host}\`, to set GH_HOST, or to add it to --git-remote-allow.`,
  );
}

async function fromRemotes(folder: string | undefined, named: string | undefined, scope: Scope): Promise<Address> {
  if (folder === undefined || !isReadable(Deno.realPathSync(folder), scope)) {
    throw new ToolError("NOT_ALLOWED", "The folder is outside the roots.", "Give a path inside a root, or repo.");
  }
  const remotes = await remotesAt(folder, scope).catch((error) => {
    if (!(error instanceof ToolError)) throw error;
    throw new ToolError(error.code, error.message, `Give repo as owner/name in place of path. Or: ${error.hint}`);
  });
  const addresses = remotes.flatMap(({ fetch }) => addressOf(fetch) ?? []);
  for (const address of addresses) {
    const { host } = address;
    if (named ? host === named : isDefault(host) || await isLoggedIn(host, scope)) return address;
  }
  const hosts = [...new Set(addresses.map(({ host }) => host))].join(", ");
  throw new ToolError(
    "VALIDATION",
    `The folder has no remote on ${named ?? "a host known to run GitHub"}.${hosts && ` Its remotes are on ${hosts}.`}`,
    `Give repo as owner/name${hosts && ", or hostname if such a host runs GitHub Enterprise"}.`,
  );
}

function addressOf(remoteUrl: string): Address | undefined {
  const url = parseRemoteUrl(remoteUrl);
  if (!url) return undefined;
  // The port of any other scheme says nothing about where the API is.
  const host = canonical(url.scheme === "https" && url.port ? `${url.host}:${url.port}` : url.host);
  return HOST.test(host) ? { host, repo: url.path } : undefined;
}

function isDefault(host: string): boolean {
  return host === GITHUB || host === canonical(readEnv("GH_HOST") ?? "");
}

function canonical(host: string): string {
  return host.toLowerCase().replace(/:443$/, "").replace(/^(ssh|www)\.github\.com$/, GITHUB);
}
