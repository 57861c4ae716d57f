import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { clipChars } from "../../text/clip.ts";
import { run, type RunResult } from "../programs/run.ts";
import { findProgram, passedEnv } from "../programs/user_programs.ts";
import type { Scope } from "../scope.ts";
import { maskCredentials } from "./remote_url.ts";

const GIT_VARIABLES =
  /^(EMAIL|GNUPGHOME|SSH_AUTH_SOCK|SUDO_UID|GIT_(AUTHOR|COMMITTER)_\w+|GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|GIT_SSL_\w+|GIT_SSH(_COMMAND|_VARIANT)?)$/;
/** Git 2.43 changed "checked out at" to "used by worktree at". */
const CONFLICT =
  /rejected|would be overwritten|not fully merged|unmerged|resolve your current index|while merging|(checked out|used by worktree) at/i;

/** Settings that would run a program, enter a submodule with its own config, or change the output's form. */
const FIXED: Readonly<Record<string, string>> = {
  "safe.bareRepository": "explicit",
  "core.fsmonitor": "",
  "core.askPass": "",
  "core.quotePath": "false",
  "credential.interactive": "false",
  "gc.auto": "0",
  "maintenance.auto": "false",
  "log.showSignature": "false",
  "log.follow": "false",
  "submodule.recurse": "false",
  "diff.ignoreSubmodules": "dirty",
  "diff.submodule": "short",
  "diff.autoRefreshIndex": "true",
  "status.submoduleSummary": "false",
  "color.ui": "false",
};

export interface GitOptions {
  cwd: string;
  stdin?: string;
  /** Wins over every config file. */
  config?: Record<string, string>;
  env?: Record<string, string>;
  /** Without it no transport may be used, not even to fill in a partial clone. */
  network?: boolean;
  /** Stop git here and keep what it printed, where that is of use. */
  cutAt?: number;
}

/** Runs the user's git so that it cannot prompt. Throws TIMEOUT or TOO_LARGE; the exit code is the caller's to judge. */
export async function runGit(args: string[], scope: Scope, options: GitOptions): Promise<RunResult> {
  const program = findProgram("git", scope);
  const config = Object.entries({ ...FIXED, ...options.config });
  const env = {
    ...passedEnv(GIT_VARIABLES, scope),
    LC_ALL: "C",
    GIT_TERMINAL_PROMPT: "0",
    GIT_ASKPASS: "",
    GIT_EDITOR: ":",
    GIT_OPTIONAL_LOCKS: "0",
    GCM_INTERACTIVE: "never",
    // With no askpass program to be found, ssh fails where it would have asked on the terminal.
    SSH_ASKPASS_REQUIRE: "force",
    SSH_ASKPASS: "false",
    // A local remote would run its own hooks, and could lie outside the roots.
    GIT_ALLOW_PROTOCOL: options.network ? "https:http:ssh:git" : "none",
    GIT_CONFIG_COUNT: String(config.length),
    ...Object.fromEntries(
      config.flatMap(([key, value], at) => [[`GIT_CONFIG_KEY_${at}`, key], [`GIT_CONFIG_VALUE_${at}`, value]]),
    ),
    ...options.env,
  };
  const { cwd, stdin, cutAt } = options;
  const limits = { timeLimitMs: LIMITS.gitTime.value, outputLimit: cutAt ?? LIMITS.gitOutput.value };
  const outcome = await run({ program, args: ["--no-pager", ...args], cwd, env, stdin, ...limits });
  if (outcome.stopped === "output" && !cutAt) {
    throw new ToolError("TOO_LARGE", `git ${args[0]} gave over ${LIMITS.gitOutput.text}.`, "Narrow it with paths.");
  }
  if (outcome.stopped && outcome.stopped !== "output") {
    throw new ToolError(
      "TIMEOUT",
      `git ${args[0]} was stopped after 50 s.`,
      "Check with status whether it took effect.",
    );
  }
  return outcome;
}

/** What git said of a failure, as a coded error. */
export function gitFailure(command: string, { stdout, stderr }: RunResult): ToolError {
  const said = clipChars(maskCredentials(`${stderr}\n${stdout}`).replace(/^hint:.*\n/gm, "").trim(), 2000);
  const code = /\.lock': File exists/.test(said)
    ? "LOCKED"
    : /already exists/.test(said)
    ? "EXISTS"
    : CONFLICT.test(said)
    ? "CONFLICT"
    : "IO";
  return new ToolError(
    code,
    `git ${command} failed: ${said}`,
    "Look with status, and mend what git names, or ask the user to.",
  );
}
