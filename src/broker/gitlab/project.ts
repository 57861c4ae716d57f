// Works out which GitLab and which project a request means. Whether it may be reached is for trust.ts to say.
import { ToolError } from "../../base/errors.ts";
import { readEnv } from "../../base/permissions.ts";
import type { IssuePlace } from "../../threads/issue_messages.ts";
import { parseRemoteUrl } from "../git/remote_url.ts";
import { remotesAt } from "../git/remotes.ts";
import type { Scope } from "../scope.ts";

export interface Project {
  /** Where GitLab is installed. Its path ends with a slash. */
  site: URL;
  /** GROUP/SUBGROUP/NAME. */
  path: string;
}

const GIVE_SITE = "Give base_url with its scheme, such as https://gitlab.example.com, or ask the owner to set " +
  "GITLAB_HOST to such an address.";

export async function findProject({ folder, repo, host }: IssuePlace, scope: Scope): Promise<Project> {
  const given = host === undefined ? undefined : siteAt(host);
  if (host !== undefined && !given) {
    throw new ToolError("VALIDATION", "base_url must be a plain http or https address, with no user.", GIVE_SITE);
  }
  const site = given ?? siteAt(readEnv("GITLAB_HOST") ?? "");
  if (folder !== undefined) return await fromRemotes(folder, site, given !== undefined, scope);
  if (!site) throw new ToolError("VALIDATION", "repo does not say which GitLab it is on.", GIVE_SITE);
  return { site, path: projectPath(repo ?? "") };
}

/** Prefers a remote on `site`, and then origin. Unless `insist`, a remote elsewhere will do. */
async function fromRemotes(folder: string, site: URL | undefined, insist: boolean, scope: Scope): Promise<Project> {
  const remotes = (await remotesAt(folder, scope))
    .flatMap(({ fetch }) => parseRemoteUrl(fetch) ?? [])
    .filter(({ host }) => host !== "github.com")
    .map(({ scheme, host, port, path }) => ({
      host,
      path: `/${path}`,
      web: siteAt(`${scheme}://${host}${port ? `:${port}` : ""}`),
    }));
  for (const { host, path, web } of remotes) {
    // An SSH remote has a port of its own, and leaves out the path that GitLab is installed under.
    if (!web && site?.hostname === host) return { site, path: projectPath(path) };
    if (web && site?.host === web.host && path.startsWith(site.pathname)) {
      return { site, path: projectPath(path.slice(site.pathname.length)) };
    }
  }
  const [first] = remotes;
  if (!first || insist) {
    const message = `This folder has no git remote on ${insist ? site?.href : "a host that could be GitLab"}.`;
    throw new ToolError("NOT_FOUND", message, "Give repo and base_url, or the path of a clone.");
  }
  if (!first.web) {
    throw new ToolError("VALIDATION", `The remote on ${first.host} does not show GitLab's web address.`, GIVE_SITE);
  }
  return { site: first.web, path: projectPath(first.path) };
}

function siteAt(address: string): URL | undefined {
  const url = /^https?:\/\//i.test(address) ? URL.parse(address) : null;
  if (!url || url.username || url.password || url.search || url.hash) return undefined;
  const prefix = url.pathname.replace(/(\/api\/v4)?\/?$/, "/");
  // A prefix that went into the API could turn a request into a different one.
  return /^(\/(?!api\/)\w[\w.-]*)*\/$/.test(prefix) ? new URL(prefix, url.origin) : undefined;
}

function projectPath(written: string): string {
  const path = written.replace(/^\/|(\.git)?\/?$/g, "");
  const names = path.split("/");
  if (names.length > 1 && names.every((name) => /^[\w.-]+$/.test(name) && !/^\.+$/.test(name))) return path;
  throw new ToolError(
    "VALIDATION",
    "The project's path is not of the form group/name or group/subgroup/name.",
    "Give that path as repo, and GitLab's address as base_url.",
  );
}
