// The command line that starts this program again, from any folder and with any PATH.
import { fileURLToPath } from "node:url";
import { messageOf, StartError } from "../../base/errors.ts";
import { PROGRAM_FOLDER, RUNS_FROM_SOURCE } from "../../base/program.ts";
import { currentMachine } from "../../fence/machine.ts";
import { toAbsolute } from "../../policy/spelling.ts";
import { SERVER_FLAGS } from "../flags.ts";
import type { GivenFlag, Invocation } from "../invocation.ts";
import { readAlias, readList } from "../values.ts";

export function programWords({ wsl }: Invocation): string[] {
  if (wsl === undefined) return ownCommand();
  if (Deno.build.os !== "linux") {
    throw new StartError(`--wsl: Only the Linux build knows its own path. Run this command with it, inside ${wsl}.`);
  }
  // --exec keeps the distro's shell from reading the arguments.
  return ["wsl.exe", "-d", wsl, "--exec", ...ownCommand()];
}

function ownCommand(): string[] {
  if (Deno.build.standalone) return [Deno.execPath()];
  const options = RUNS_FROM_SOURCE
    ? ["--config", fileURLToPath(new URL("deno.json", PROGRAM_FOLDER))]
    : ["--no-config", "--unstable-worker-options"];
  return [Deno.execPath(), "run", "-A", ...options, fileURLToPath(Deno.mainModule)];
}

/** The server's flags among those given, with their paths made absolute. */
export function serverFlags({ given }: Invocation): string[] {
  return given.filter(({ flag }) => flag.help && SERVER_FLAGS.includes(flag)).flatMap(withAbsolutePaths);
}

function withAbsolutePaths({ flag, name, value }: GivenFlag): string[] {
  switch (flag.value) {
    case undefined:
      return [value === "true" ? `--${name}` : `--${name}=${value}`];
    case "DIR":
    case "FILE":
      return [`--${name}=${absolute(value)}`];
    case "DIR,DIR":
      // As folders of their own, since the current folder's name may hold a comma.
      return readList(value).map(absolute);
    case "NAME=DIR": {
      const [alias, folder] = readAlias(value);
      return [`--${name}=${alias}=${absolute(folder)}`];
    }
    default:
      return [`--${name}=${value}`];
  }
}

/** A path that starts with a client's variable, such as `${workspaceFolder}`, is the client's to expand. */
export function absolute(path: string): string {
  try {
    return path.startsWith("${") ? path : toAbsolute(path, { machine: currentMachine(), base: Deno.cwd() });
  } catch (error) {
    throw new StartError(messageOf(error));
  }
}
