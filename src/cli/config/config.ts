// The `config` command. It only prints: a client's file is its owner's to change.
import { existsSync } from "node:fs";
import { StartError } from "../../base/errors.ts";
import { writeAll } from "../../base/write_all.ts";
import { readCommandLine } from "../command_line.ts";
import { SERVER_FLAGS } from "../flags.ts";
import type { Invocation } from "../invocation.ts";
import { harmlessText } from "../terminal.ts";
import { type Client, CLIENT_NAMES, CLIENTS } from "./clients.ts";
import { ConfigFile } from "./config_file.ts";
import { entryText } from "./entry.ts";
import { environmentFor, variablesNeeded } from "./environment.ts";
import { absolute, folderFlags, pathForClient, serverFlags } from "./launch.ts";
import { findOldServers } from "./old_servers.ts";
import { ownProgram, startingWords } from "./program.ts";

interface Printout {
  text: string;
  notes: string[];
}

export async function runConfig(invocation: Invocation): Promise<number> {
  const { client: name, from } = invocation;
  if (!name) throw new StartError(`config needs --client NAME, one of ${CLIENT_NAMES.join(", ")}.`);
  const client: Client = CLIENTS[name];
  const { text, notes } = from === undefined ? snippet(invocation, client) : await swapped(invocation, client, from);
  await writeAll(Deno.stdout, Deno.stdout.isTerminal() ? harmlessText(text) : text);
  await writeAll(Deno.stderr, harmlessText(`\n${notes.join("\n")}\n`));
  return 0;
}

function snippet(invocation: Invocation, client: Client): Printout {
  const { words, settings, wsl } = invocation;
  const isHere = words.length + settings.roots.length === 0 && ["auto", "ignore"].includes(settings.rootsMode);
  const folders = (isHere ? ["."] : words).map((folder) => pathForClient(folder, invocation));
  const flags = serverFlags(invocation);
  const advised = hasFlag(flags, "keep-history") ? [] : ["--keep-history"];
  const own = withDefaults(invocation, client, [...advised, ...flags, ...folders]);
  const program = ownProgram();
  const environment = environmentFor(client, invocation, program.env);
  const text = entryText(
    client,
    [...startingWords(invocation, program.words, environment.values), ...own],
    wsl === undefined ? environment : { values: {}, names: [] },
  );
  const missing = folders.filter((folder) => !folder.startsWith("${") && !existsSync(folder));
  return {
    text,
    notes: [
      `Add this to ${client.place(wsl === undefined ? Deno.build.os : "windows")}.`,
      "Keep the servers that are there already, and restart the client.",
      ...isHere ? [`No folder was named, so it serves the current one: ${folders[0]}`] : [],
      ...environment.notes,
      ...missing.map((folder) => `${folder} does not exist yet.`),
    ],
  };
}

async function swapped(invocation: Invocation, client: Client, path: string): Promise<Printout> {
  const file = new ConfigFile(absolute(path), client.format);
  const servers = findOldServers(file.value, invocation.wsl !== undefined);
  if (servers.length === 0) {
    throw new StartError(
      `${path} starts neither the reference filesystem server nor filesystem-ultra. Leave out --from for a snippet to add.`,
    );
  }
  const program = ownProgram();
  const notes: string[] = [];
  for (const { place, kind, args: kept } of servers) {
    const added = [...serverFlags(invocation), ...invocation.words.map((folder) => pathForClient(folder, invocation))];
    const keepsNames = kind === "reference" && !hasFlag(added, "profile");
    // The old arguments go first: a repeated flag takes its last value, and the first folder is the workspace.
    const own = withDefaults(invocation, client, [...keepsNames ? ["--profile=reference"] : [], ...kept, ...added]);
    const [command, ...args] = [...startingWords(invocation, program.words, program.env), ...own];
    file.setCommand(place, command, args);
    notes.push(`"${place.at(-1)}" now starts fencefs.`);
    if (keepsNames) notes.push("It keeps the reference server's tool names. For all of ours, add --profile=ultra.");
    notes.push(...await argumentWarnings(kept));
  }
  const needed = [...Object.keys(program.env), ...variablesNeeded(invocation.settings).map(([name]) => name)];
  if (needed.length > 0) notes.push(`Its environment is unchanged. See that it passes on ${needed.join(", ")}.`);
  notes.push(`${path} is unchanged. Save this under another name, move it there, and restart the client.`);
  return { text: file.text, notes };
}

/** Puts the flags that every entry needs before `args`, unless `args` has them. */
function withDefaults(invocation: Invocation, { wantsText }: Client, args: string[]): string[] {
  const folders = Object.entries(folderFlags(invocation)).filter(([name, path]) => path && !hasFlag(args, name));
  const output = wantsText && !hasFlag(args, "output") ? ["--output=text"] : [];
  return [...folders.map(([name, path]) => `--${name}=${absolute(path!)}`), ...output, ...args];
}

function hasFlag(args: string[], name: string): boolean {
  return args.some((word) => new RegExp(`^--?${name}(=|$)`).test(word));
}

/** Warns of arguments that fencefs would refuse. They are kept, since the user may rely on them. */
async function argumentWarnings(args: string[]): Promise<string[]> {
  try {
    await readCommandLine(args, SERVER_FLAGS, () => {});
    return [];
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    return [`Check its arguments, or it may not start. ${error.message}`];
  }
}
