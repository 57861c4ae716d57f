// The server's arguments in an entry, which must mean the same from any folder and in any environment.
import { messageOf, StartError } from "../../base/errors.ts";
import { currentMachine } from "../../fence/machine.ts";
import { defaultStore } from "../../fence/store_location.ts";
import { toAbsolute } from "../../policy/spelling.ts";
import { SERVER_FLAGS } from "../flags.ts";
import type { GivenFlag, Invocation } from "../invocation.ts";
import { readAlias, readList } from "../values.ts";
import { type Client, CLIENTS } from "./clients.ts";

/** The flags that name the store and the log folder. A client may lack the variables that choose them here. */
export function folderFlags({ settings: { backupDir, logDir } }: Invocation): Record<string, string | undefined> {
  return { "backup-dir": backupDir ?? defaultStore(currentMachine()), "log-dir": logDir };
}

/** The server's flags among those given, with their paths made absolute. */
export function serverFlags(invocation: Invocation): string[] {
  return invocation.given.filter(({ flag }) => flag.help && SERVER_FLAGS.includes(flag))
    .flatMap((given) => withAbsolutePaths(given, (path) => pathForClient(path, invocation)));
}

function withAbsolutePaths({ flag, name, value }: GivenFlag, absolute: (path: string) => string): string[] {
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

/** An absolute path, or one that starts with a variable that the client expands, such as `${workspaceFolder}`. */
export function pathForClient(path: string, { client: name }: Invocation): string {
  const variable = /^\$\{([^}]*)\}/.exec(path);
  if (!variable) return absolute(path);
  const client: Client = CLIENTS[name!];
  if (client.expands?.test(variable[1])) return path;
  const value = /^\w+$/.test(variable[1]) && Deno.env.get(variable[1]);
  if (value) return absolute(value + path.slice(variable[0].length));
  throw new StartError(`${name} does not expand ${variable[0]}. Name the folder itself.`);
}

export function absolute(path: string): string {
  try {
    return toAbsolute(path, { machine: currentMachine(), base: Deno.cwd() });
  } catch (error) {
    throw new StartError(messageOf(error));
  }
}
