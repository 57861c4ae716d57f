// Runs gh. The agent's words reach it only as JSON on stdin, or percent-encoded in the address.
import { dirname, join } from "node:path";
import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { readEnv } from "../../base/permissions.ts";
import { realOrNothing } from "../files/real_or_nothing.ts";
import { run, type RunResult } from "../programs/run.ts";
import { findProgram, passedEnv } from "../programs/user_programs.ts";
import { isWritable, type Scope } from "../scope.ts";
import { refusalFor, unanswered } from "./failures.ts";

const TOKENS = /^(GH|GITHUB)_(ENTERPRISE_)?TOKEN$/;
/** Only the path is taken from a redirect, so the request stays on its host. */
const MOVED_TO = /^location: \S*\/(repositories\/\d+\/issues(?:\/\d+(?:\/comments)?)?)\r?$/im;
const QUIET = {
  GH_PROMPT_DISABLED: "1",
  GH_NO_UPDATE_NOTIFIER: "1",
  GH_TELEMETRY: "false",
  GH_PAGER: "",
  NO_COLOR: "1",
};

export interface Project {
  /** In lower case, perhaps with a port. */
  host: string;
  /** OWNER/NAME. */
  repo: string;
  /** Whether the tokens in the environment may go there. If not, gh uses its stored login for that host. */
  getsTokens: boolean;
}

export interface ApiCall {
  method: "GET" | "POST" | "PATCH";
  /** What follows /repos/OWNER/NAME/issues. */
  path?: string;
  query?: Record<string, string | number | undefined>;
  body?: Record<string, unknown>;
}

interface Reply {
  json: unknown;
  /** There is a further page. */
  more: boolean;
}

/** One call to GitHub's REST interface. */
export function callApi(project: Project, call: ApiCall, scope: Scope): Promise<Reply> {
  const { path = "", query = {} } = call;
  const search = Object.entries(query).filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${encodeURIComponent(String(value).toWellFormed())}`).join("&");
  return send(`repos/${project.repo}/issues${path}${search && `?${search}`}`, project, call, scope);
}

async function send(address: string, project: Project, call: ApiCall, scope: Scope): Promise<Reply> {
  const { host, repo, getsTokens } = project;
  const { method, body } = call;
  const args = ["api", "--include", `--method=${method}`, ...body ? ["--input=-"] : [], "--", address];
  const tokens = Object.entries(passedEnv(TOKENS)).filter(([name, value]) => TOKENS.test(name) && value);
  // GH_HOST takes a port, and --hostname does not.
  const env = { ...getsTokens && Object.fromEntries(tokens), GH_HOST: host };
  const outcome = await runGh(args, scope, env, body && JSON.stringify(body));
  const [stdout, stderr] = [outcome.stdout, outcome.stderr]
    .map((text) => tokens.reduce((text, [, token]) => text.replaceAll(token, "***"), text));

  const [head, status] = /^HTTP\/\S+ (\d{3})[^]*?\n\r?\n/.exec(stdout) ?? [];
  const changing = method !== "GET";
  if (outcome.stopped || !head) throw unanswered({ ...outcome, stderr }, host, changing);
  // gh cannot read its input twice, so it does not follow the 307 that answers a change to a renamed repository.
  const movedTo = status === "307" ? MOVED_TO.exec(head)?.[1] : undefined;
  // The new address has no owner's name to check against an allow list.
  const mayFollow = address.startsWith("repos/") && scope.settings.gitRemoteAllow.length === 0;
  if (movedTo && mayFollow) return await send(movedTo, project, call, scope);
  const json = parsed(stdout.slice(head.length));
  if (Number(status) >= 300) throw refusalFor({ status: Number(status), json, host, repo, changing });
  return { json, more: /^link:.*rel="next"/im.test(head) };
}

/** Reads gh's own settings, and uses no network. */
export async function isLoggedIn(host: string, scope: Scope): Promise<boolean> {
  const { code, stdout } = await runGh(["config", "get", `--host=${host}`, "user"], scope);
  return code === 0 && stdout.trim() !== "";
}

function runGh(args: string[], scope: Scope, env: Record<string, string> = {}, stdin?: string): Promise<RunResult> {
  const program = findProgram("gh", scope);
  refuseWritableConfig(scope);
  return run({
    program,
    args,
    stdin,
    // No agent can write in the folder of a program that is trusted.
    cwd: dirname(program),
    env: { ...passedEnv(/^GH_CONFIG_DIR$/, scope), ...QUIET, ...env },
    timeLimitMs: LIMITS.githubTime.value,
    outputLimit: LIMITS.githubAnswer.value,
  });
}

/** Its config can send every request, with the token, to any socket. */
function refuseWritableConfig(scope: Scope): void {
  const { os, home = "" } = scope.machine;
  const usual = os === "windows" ? join(readEnv("APPDATA") ?? home, "GitHub CLI") : join(home, ".config/gh");
  const xdg = readEnv("XDG_CONFIG_HOME");
  const folder = readEnv("GH_CONFIG_DIR") ?? (xdg ? join(xdg, "gh") : usual);
  const places = [folder, ...["config.yml", "hosts.yml"].map((name) => join(folder, name))];
  if (!places.flatMap((place) => [place, realOrNothing(place) ?? place]).some((place) => isWritable(place, scope))) {
    return;
  }
  throw new ToolError(
    "NOT_ALLOWED",
    `gh keeps its settings in ${folder}, which the tools here can write.`,
    "Ask the user to make that folder a --read-root, or to set GH_CONFIG_DIR to one outside the roots.",
  );
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
