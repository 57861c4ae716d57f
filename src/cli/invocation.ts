import { StartError } from "../base/errors.ts";
import type { RootAccess, Settings } from "../base/settings.ts";
import { fileInfo } from "../fence/file_info.ts";
import { asMeant } from "../policy/typed.ts";
import type { ClientName } from "./config/clients.ts";

/** What one command line asks for. */
export interface Invocation {
  settings: Settings;
  /** The name of the command, if there is one. */
  command?: string;
  /** A command's arguments that are not flags. */
  words: string[];
  /** Print this and do nothing else. */
  print?: "help" | "version";
  /** A command prints JSON instead of text. */
  json?: boolean;
  limit?: number;
  force?: boolean;
  dryRun?: boolean;
  /** The one file or folder that a history command is about. */
  path?: string;
  /** Where `log` ends: at a time, or at a change or checkpoint. */
  since?: { sinceTime: number } | { from: string };
  port?: number;
  noOpen?: boolean;
  refused?: boolean;
  patch?: boolean;
  stat?: boolean;
  client?: ClientName;
  /** The file that `config` starts from. */
  from?: string;
  /** The distro in which a Windows client is to start the server. */
  wsl?: string;
  /** Every flag in order, for a command that prints another command line. */
  given: GivenFlag[];
  /** The names of the flags that were accepted and have no effect. */
  ignored: string[];
}

export interface GivenFlag {
  flag: Flag;
  name: string;
  value: string;
}

/** One row of a flag table, from which both the parser and the help work. */
export interface Flag {
  /** Without dashes. A final `*` stands for any ending. */
  name: string;
  /** How the help shows the value. A flag without one is a switch, whose value is "true" unless given. */
  value?: string;
  /** A flag without help is neither shown nor suggested. */
  help?: string;
  /** Throws a StartError that says what is wrong with the value. The parser adds the flag's name. */
  apply(invocation: Invocation, value: string, name: string): unknown;
}

/** Gets the folder of --log-dir ready, if one was given. Call it once the roots are known. */
export async function startAuditLog(settings: Settings): Promise<void> {
  if (!settings.logDir) return;
  const { prepareLogFolder } = await import("../host/audit/log_folder.ts");
  settings.logDir = prepareLogFolder(settings.logDir, settings.roots);
}

/** Keeps read-write roots ahead of the others, so that the first of them is the workspace. */
export function addRoot({ roots }: Settings, path: string, access: RootAccess): void {
  // An unset shell variable must not open the current folder.
  if (path.trim() === "") throw new StartError(`A folder's name is empty. Write "." for the current folder.`);
  const position = access === "write" ? roots.filter((root) => root.access === "write").length : roots.length;
  roots.splice(position, 0, { path: typedPath(path), access });
}

/** A path without its quotes, and with `~` for the home folder, unless it exists as typed. */
export function typedPath(path: string): string {
  const meant = asMeant(path);
  return meant === path || fileInfo(path) ? path : meant;
}

/**
 * Resets the settings that only shape an agent's catalog and results, for a command that calls `backup` for a person.
 * So the server's flags may be pasted in whole.
 */
export function adaptForPeople(settings: Settings): void {
  Object.assign(settings, { profile: "ultra", disabledTools: [], output: "both", compact: false, lean: false });
  Object.assign(settings, { maxResponseSize: 32 * 1024 ** 2, maxListItems: Number.MAX_SAFE_INTEGER });
}
