import { join } from "node:path";
import { ToolError } from "../../base/errors.ts";
import { changesRepository, type GitAction, type GitAnswer, type GitRequest } from "../../threads/git_messages.ts";
import { realOrNothing } from "../files/real_or_nothing.ts";
import { isReadable, isWritable, type Scope } from "../scope.ts";
import { add, commit } from "./add_commit.ts";
import { branch } from "./branches.ts";
import { agentCanWrite, trustedConfig } from "./config.ts";
import { transfer } from "./network.ts";
import type { Answer } from "./answer.ts";
import { diff, log, remote, show, status } from "./read_actions.ts";
import { blame } from "./one_file.ts";
import { Repository } from "./repository.ts";
import { restore } from "./restore.ts";
import { gitFailure, runGit } from "./run_git.ts";

const ACTIONS: Record<Exclude<GitAction, "init">, (request: GitRequest, repository: Repository) => Promise<Answer>> = {
  status,
  diff,
  show,
  log,
  blame,
  add,
  commit,
  restore,
  branch,
  remote,
  push: transfer,
  fetch: transfer,
};

/** The actions that show no history, which could hold a closed file under an older name. */
const BESIDE_RULES: readonly GitAction[] = ["status", "add", "commit"];

export async function git(request: GitRequest, scope: Scope): Promise<GitAnswer> {
  const { settings } = scope;
  if (!BESIDE_RULES.includes(request.action) && settings.rules.some(({ level }) => level !== "normal")) {
    throw new ToolError(
      "NOT_ALLOWED",
      `git ${request.action} is off, because history could show what the owner's rules close.`,
      "Ask the user to run it. status, add and commit work.",
    );
  }
  if ((request.action === "push" || request.action === "fetch") && !settings.gitNetwork) {
    throw new ToolError(
      "NOT_ALLOWED",
      `${request.action} needs the network.`,
      "Ask the user to run it, or to start the server with --git-network.",
    );
  }
  if (request.action === "init") return await init(request, scope);
  const repository = await Repository.open(request.folder, scope);
  if (repository.isShared) refuseBeyondRoots(request);
  if (changesRepository(request)) {
    const places = [repository.top, repository.commonDir].filter((place) => isReadable(place, scope));
    if (!places.includes(repository.top)) places.push(request.folder);
    for (const place of places) requireWritable(isWritable(place, scope), place);
  }
  return { repository: repository.base, ...await ACTIONS[request.action](request, repository) };
}

/** These would change, send or lose the parts of a repository that lie outside the roots. */
function refuseBeyondRoots({ action, checkout, delete: deletes, force }: GitRequest): void {
  if (action !== "push" && action !== "fetch" && !(action === "branch" && (checkout || (deletes && force)))) return;
  throw new ToolError(
    "NOT_ALLOWED",
    "Part of this repository is outside the roots, so push, fetch, switching and deleting a branch by force are refused.",
    "Ask the user to do it, or to add the main repository's top as a root.",
  );
}

async function init({ folder, dryRun }: GitRequest, scope: Scope): Promise<GitAnswer> {
  const top = realOrNothing(folder) ?? "";
  requireWritable(isReadable(top, scope) && agentCanWrite(top, scope), folder);
  if (realOrNothing(join(top, ".git"))) {
    throw new ToolError("EXISTS", `${top} is a repository already.`, 'Look at it with action: "status".');
  }
  // Relative, because git makes a bare repository unless GIT_DIR is .git or ends in /.git, as no Windows path does.
  const options = { cwd: top, env: { GIT_DIR: ".git" } };
  await trustedConfig(scope, options);
  if (dryRun) return { repository: top, output: `start a repository in ${top}` };
  // A template would bring hooks and config from a folder that is not checked.
  const outcome = await runGit(["init", "--template="], scope, options);
  if (outcome.code !== 0) throw gitFailure("init", outcome);
  return { repository: top, output: outcome.stdout };
}

function requireWritable(isSo: boolean, place: string): void {
  if (!isSo) throw new ToolError("NOT_ALLOWED", `${place} is not in a writable root.`, "Only look at this repository.");
}
