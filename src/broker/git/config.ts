// Git's config decides which programs it runs, so no part of it that matters may be writable by the agent.
import { resolve } from "node:path";
import { ToolError } from "../../base/errors.ts";
import { realOrNothing } from "../files/real_or_nothing.ts";
import { isWritable, type Scope } from "../scope.ts";
import { gitFailure, type GitOptions, runGit } from "./run_git.ts";

export interface Setting {
  file?: string;
  key: string;
  value: string;
}

/** What a config file inside a root may set. Aliases cannot shadow the commands that are run here. */
const HARMLESS =
  /^(user\.(name|email)|init\.defaultbranch|core\.(autocrlf|eol|safecrlf|editor|pager|longpaths|ignorecase|filemode)|push\.(default|autosetupremote)|(color|alias|advice|pull|rebase|pager|merge|mergetool|difftool|help|safe)\..+)$/;
const NAMES_A_PROGRAM =
  /^(core\.(sshcommand|gitproxy|alternaterefscommand)|gpg\..*(program|command)|credential\..*helper|trailer\..+\.(cmd|command))$/;

/** A real path in a writable root that no built-in rule on `.git` closes. */
export function agentCanWrite(real: string, scope: Scope): boolean {
  return isWritable(real, scope) && !isUnderDotGit(real);
}

export function isUnderDotGit(real: string): boolean {
  return /[\\/]\.git([\\/]|$)/i.test(real);
}

/** Throws NOT_ALLOWED if a file that the agent can write sets anything outside HARMLESS. */
export async function trustedConfig(scope: Scope, options: GitOptions): Promise<Setting[]> {
  const listed = await runGit(["config", "--list", "--show-origin", "-z"], scope, options);
  if (listed.code !== 0) throw gitFailure("config", { ...listed, stdout: "" });
  const settings = [...listed.stdout.matchAll(/([^\0]*)\0([^\n\0]*)\n?([^\0]*)\0/g)].map(([, origin, key, value]) => (
    { file: origin.startsWith("file:") ? resolve(options.cwd, origin.slice("file:".length)) : undefined, key, value }
  ));
  if (!settings.some(({ key }) => key === "safe.barerepository")) {
    throw new ToolError(
      "TOOL_UNAVAILABLE",
      "This git is too old to be run safely.",
      "Ask the user to install git 2.31 or later.",
    );
  }
  const planted = settings.find(({ file, key }) => file && !HARMLESS.test(key) && isAgentsFile(file, scope));
  if (!planted) return settings;
  throw new ToolError(
    "NOT_ALLOWED",
    `Git would read settings from ${planted.file}, which the tools here can write.`,
    "Ask the user to keep git's config outside the writable roots, or to run git themselves.",
  );
}

/** For the commands that sign or connect: the owner's config may still name a script in the work tree. */
export function refuseWritablePrograms(settings: Setting[], cwd: string, scope: Scope): void {
  for (const { key, value } of settings.filter(({ key }) => NAMES_A_PROGRAM.test(key))) {
    const words = [value, ...value.split(/[\s"'!=;&|()<>]+/)].filter((word) => word !== "");
    const files = words.map((word) =>
      resolve(cwd, word.replace(/^(~|\$HOME|\$\{HOME\})(?=\/)/, () => scope.machine.home ?? "~"))
    );
    if (!files.some((file) => file !== cwd && realOrNothing(file) && isAgentsFile(file, scope))) continue;
    throw new ToolError(
      "NOT_ALLOWED",
      `Git's ${key.split(".").at(-1)} setting names a file that the tools here can write.`,
      "Ask the user to run this themselves.",
    );
  }
}

/** A link that the agent can replace counts as much as its target. */
function isAgentsFile(path: string, scope: Scope): boolean {
  return agentCanWrite(path, scope) || agentCanWrite(realOrNothing(path) ?? path, scope);
}
