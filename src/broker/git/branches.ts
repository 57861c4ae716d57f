import { ToolError } from "../../base/errors.ts";
import type { GitRequest } from "../../threads/git_messages.ts";
import type { Answer } from "./answer.ts";
import { NAMES_ONLY } from "./read_actions.ts";
import type { Repository } from "./repository.ts";

export async function branch(request: GitRequest, repository: Repository): Promise<Answer> {
  const { name, rev, checkout, force, dryRun } = request;
  if (name === undefined) {
    if (checkout || request.delete) throw new ToolError("VALIDATION", "No branch is named.", "Send name.");
    const format = "--format=%(HEAD) %(refname:short) %(objectname:short) %(upstream:short) %(upstream:track)";
    return { output: (await repository.run(["branch", "--all", "--no-column", format])).stdout.replace(/ +$/gm, "") };
  }
  if (/^-|^HEAD$|\0/.test(name) || (await repository.attempt(["check-ref-format", `refs/heads/${name}`])).code !== 0) {
    throw new ToolError(
      "VALIDATION",
      `${JSON.stringify(name.slice(0, 100))} is not a valid branch name.`,
      "Use letters, digits, - and /.",
    );
  }
  const tip = await repository.commit(`refs/heads/${name}`);
  const doing = async (output: string, args: string[]): Promise<Answer> => {
    if (!dryRun) await repository.run(args);
    return { output };
  };
  if (request.delete) {
    if (checkout) throw new ToolError("VALIDATION", "Both checkout and delete are given.", "Send one of them.");
    if (!tip) throw new ToolError("NOT_FOUND", `There is no branch ${name}.`, "branch with no name lists them.");
    return await doing(`delete branch ${name}, which is at ${tip}`, ["branch", force ? "-D" : "-d", "--", name]);
  }
  if (tip && (rev || !checkout)) {
    throw new ToolError("EXISTS", `The branch ${name} exists.`, "To go to it, send checkout: true and no rev.");
  }
  const head = await repository.commit("HEAD");
  const start = tip ?? (rev ? await repository.revision(rev) : head);
  if (!checkout) return await doing(`create branch ${name}`, ["branch", "--", name, ...start ? [start] : []]);
  const changed = start ? await requireSwitchable(head, start, repository) : 0;
  const where = tip ? ["--no-guess", "--", name] : [`--create=${name}`, ...start ? [start] : []];
  const flags = ["--quiet", "--no-recurse-submodules", "--no-overwrite-ignore"];
  return await doing(`switch to ${tip ? "" : "new "}branch ${name}; files that differ: ${changed}`, [
    "switch",
    ...flags,
    ...where,
  ]);
}

/** Git writes these files itself, so the policy must be asked first. Resolves to their number. */
async function requireSwitchable(head: string | undefined, target: string, repository: Repository): Promise<number> {
  const names = await repository.list(
    head ? ["diff", ...NAMES_ONLY, head, target, "--"] : ["ls-tree", "-r", "-z", "--name-only", target],
  );
  if (!names.every((name) => repository.permitsUnasked(name))) {
    throw new ToolError(
      "NOT_ALLOWED",
      "Switching would change a secret, or a file in a root with other rules than the repository's.",
      "Ask the user to switch branches.",
    );
  }
  await repository.refuseFiltered(names);
  return names.length;
}
