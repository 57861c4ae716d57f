import { StartError } from "../base/errors.ts";
import { log, setLogLevel } from "../base/log.ts";
import { readEnv } from "../base/permissions.ts";
import { DEFAULT_SETTINGS, defaultsFor, type Settings } from "../base/settings.ts";
import { nearest } from "../text/nearest.ts";
import type { Flag, Invocation } from "./invocation.ts";

const FLAG = /^--?(?<name>[^=]+)(?:=(?<value>.*))?$/s;
/** The environment variables that stand in for flags. */
const VARIABLES = { "backup-dir": "FENCEFS_BACKUP_DIR", "log-dir": "FENCEFS_LOG_DIR" };

/**
 * Reads `--a=b`, `--a b` and `-a b` anywhere before a `--`, and puts the log level into effect.
 * @param takeWord Gets each argument that is not a flag, in order.
 * @throws {StartError} With one line that names what is wrong.
 */
export async function readCommandLine(
  args: readonly string[],
  flags: readonly Flag[],
  takeWord: (invocation: Invocation, word: string) => void,
): Promise<Invocation> {
  const invocation: Invocation = { settings: structuredClone(DEFAULT_SETTINGS), words: [], given: [], ignored: [] };
  const rest = [...args];
  const given = new Set<string>();
  for (let word = rest.shift(); word !== undefined && word !== "--"; word = rest.shift()) {
    const parts = FLAG.exec(word)?.groups;
    if (!parts) {
      takeWord(invocation, word);
      continue;
    }
    const flag = findFlag(parts.name, flags);
    given.add(flag.name);
    try {
      const value = parts.value ?? takeValue(flag, rest);
      await flag.apply(invocation, value, parts.name);
      invocation.given.push({ flag, name: parts.name, value });
    } catch (error) {
      throw error instanceof StartError ? new StartError(`--${parts.name}: ${error.message}`) : error;
    }
  }
  for (const word of rest) takeWord(invocation, word);
  for (const [name, variable] of Object.entries(VARIABLES)) {
    const value = given.has(name) ? undefined : readEnv(variable);
    if (!value?.trim()) continue;
    const flag = findFlag(name, flags);
    await flag.apply(invocation, value, name);
    invocation.given.push({ flag, name, value });
  }
  applyProfileDefaults(invocation.settings, given);

  setLogLevel(invocation.settings.logLevel);
  for (const name of invocation.ignored) log("warn", `--${name} is ignored: there is nothing for it to tune here.`);
  return invocation;
}

/** A flag wins over the profile, whichever comes first. */
function applyProfileDefaults(settings: Settings, givenFlags: ReadonlySet<string>): void {
  const { rootsMode, maxResponseSize } = defaultsFor(settings.profile);
  if (!givenFlags.has("roots-mode")) settings.rootsMode = rootsMode;
  if (!givenFlags.has("max-response-size")) settings.maxResponseSize = maxResponseSize;
}

function findFlag(given: string, flags: readonly Flag[]): Flag {
  const flag = flags.find(({ name }) => name.endsWith("*") ? given.startsWith(name.slice(0, -1)) : name === given);
  if (flag) return flag;
  const [near] = nearest(given, flags.filter(({ help }) => help).map(({ name }) => name));
  throw new StartError(`--${given} is not a flag. ${near ? `Did you mean --${near}?` : "See fencefs --help."}`);
}

function takeValue(flag: Flag, rest: string[]): string {
  // Otherwise `--readonly false` would switch it on, and serve a folder named "false".
  if (!flag.value) return rest[0] === "true" || rest[0] === "false" ? rest.shift()! : "true";
  if (rest.length === 0 || /^-\D/.test(rest[0])) {
    throw new StartError(`The value is missing. Write --${flag.name}=${flag.value}.`);
  }
  return rest.shift()!;
}
