// push and fetch.
import { ToolError } from "../../base/errors.ts";
import type { GitRequest } from "../../threads/git_messages.ts";
import { refuseWritablePrograms } from "./config.ts";
import type { Answer } from "./answer.ts";
import { maskCredentials, parseRemoteUrl, requireAllowedRemote } from "./remote_url.ts";
import type { Repository } from "./repository.ts";

export async function transfer(
  { action, remote: named, force, dryRun }: GitRequest,
  repository: Repository,
): Promise<Answer> {
  const { settings } = repository.scope;
  const branch = await repository.branch();
  const preferred = action === "push" ? [`branch.${branch}.pushremote`, "remote.pushdefault"] : [];
  const configured = [...preferred, `branch.${branch}.remote`].map((key) => repository.setting(key)).find(Boolean);
  const remotes = await repository.remotes();
  const name = named ?? configured ?? (remotes.length === 1 ? remotes[0].name : "origin");
  const remote = remotes.find((known) => known.name === name);
  if (!remote) {
    throw new ToolError(
      "NOT_FOUND",
      `The repository has no remote called ${JSON.stringify(maskCredentials(name).slice(0, 100))}.`,
      'action: "remote" lists them. A URL cannot be given.',
    );
  }
  const urls = action === "push" ? remote.push : [remote.fetch];
  for (const url of urls) {
    const place = parseRemoteUrl(url);
    if (!place) {
      throw new ToolError(
        "NOT_ALLOWED",
        `${maskCredentials(url)} is not an https, http, ssh or git URL.`,
        "Ask the user to do this.",
      );
    }
    requireAllowedRemote(place, settings);
  }
  refuseWritablePrograms(repository.config, repository.top, repository.scope);
  const args = action === "push"
    ? pushArguments(name, branch, force, repository)
    : ["fetch", "--no-recurse-submodules", "--", name];
  const url = maskCredentials(urls.join(" "));
  if (dryRun) {
    const pushing = `push${force ? ", forced with a lease," : ""} ${branch} to`;
    return { output: `${action === "push" ? pushing : "fetch from"} ${url}`, fields: { url } };
  }
  // A redirect could lead off the list.
  const config = settings.gitRemoteAllow.length > 0 ? { "http.followRedirects": "false" } : undefined;
  const { stdout, stderr } = await repository.run(args, { network: true, config });
  return { output: maskCredentials(stdout + stderr) || "Already up to date.", fields: { url } };
}

/** Only the current branch goes, to the branch of its name, whatever the config would add. */
function pushArguments(
  remote: string,
  branch: string | undefined,
  force: boolean | undefined,
  repository: Repository,
): string[] {
  if (!branch) {
    throw new ToolError(
      "VALIDATION",
      "The head is detached, so there is no branch to push.",
      "Make one with branch and checkout.",
    );
  }
  if (repository.skippedHooks("pre-push").length > 0) {
    throw new ToolError(
      "NOT_ALLOWED",
      "The repository has a pre-push hook, as Git LFS does, and a push without it could be incomplete.",
      "Ask the user to push, or to start the server with --git-hooks.",
    );
  }
  const flags = [
    ...force ? ["--force-with-lease"] : [],
    ...repository.setting(`branch.${branch}.remote`) ? [] : ["--set-upstream"],
  ];
  return [
    "push",
    "--no-recurse-submodules",
    "--no-follow-tags",
    ...flags,
    "--",
    remote,
    `refs/heads/${branch}:refs/heads/${branch}`,
  ];
}
