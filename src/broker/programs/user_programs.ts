// Finding the user's git and gh, and choosing what they inherit.
import { delimiter, isAbsolute } from "node:path";
import { ToolError } from "../../base/errors.ts";
import { isGranted } from "../../base/permissions.ts";
import { realOrNothing } from "../files/real_or_nothing.ts";
import { isWritable, type Scope } from "../scope.ts";
import { programOnPath } from "./installed.ts";

const WHERE_TO_GET = { git: "https://git-scm.com/downloads", gh: "https://cli.github.com" };
/** Who the user is and how they reach the network. Nothing here names a program, a library or a repository. */
const ALWAYS_PASSED =
  /^(HOME|USER|LOGNAME|TZ|TMPDIR|TE?MP|XDG_\w+|DBUS_SESSION_BUS_ADDRESS|SSL_CERT_\w+|(HTTPS?|ALL|NO)_PROXY|USERPROFILE|HOMEDRIVE|HOMEPATH|(LOCAL)?APPDATA|PROGRAMDATA|SYSTEMROOT|SYSTEMDRIVE|WINDIR|WSL_\w+)$/i;

/** Finds a program on PATH. It skips one that the agent could have written. */
export function findProgram(name: keyof typeof WHERE_TO_GET, scope: Scope): string {
  if (!isGranted({ name: "run" }) || !isGranted({ name: "env" })) {
    throw new ToolError(
      "TOOL_UNAVAILABLE",
      `This server may not run ${name}.`,
      "Ask the user to start it with Deno's -A flag.",
    );
  }
  const path = programOnPath(name, (real) => !isWritable(real, scope));
  if (path) return path;
  throw new ToolError(
    "TOOL_UNAVAILABLE",
    `${name} is not on the server's PATH, outside the writable roots.`,
    `Ask the user to install it: ${WHERE_TO_GET[name]}`,
  );
}

/** The usual variables and those that `extra` matches. With `scope`, also a PATH without the folders that the agent can write. */
export function passedEnv(extra: RegExp, scope?: Scope): Record<string, string> {
  const passed = Object.entries(Deno.env.toObject()).filter(([name]) => ALWAYS_PASSED.test(name) || extra.test(name));
  const folders = (Deno.env.get("PATH") ?? "").split(delimiter).filter((folder) => {
    const real = isAbsolute(folder) ? realOrNothing(folder) : undefined;
    return scope && real && !isWritable(folder, scope) && !isWritable(real, scope);
  });
  return { ...Object.fromEntries(passed), ...folders.length > 0 && { PATH: folders.join(delimiter) } };
}
