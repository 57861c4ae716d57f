import { StartError } from "../base/errors.ts";
import { flushLog, log } from "../base/log.ts";
import { VERSION } from "../base/version.ts";
import { writeAll } from "../base/write_all.ts";
import { currentMachine } from "../fence/machine.ts";
import { raiseOpenFileLimit } from "../fence/open_files.ts";
import { fileInfo } from "../fence/file_info.ts";
import { leaveStartingFolder } from "../fence/starting_folder.ts";
import { locateStore } from "../fence/store_location.ts";
import { serveStdio } from "../mcp/serve.ts";
import { readCommandLine } from "./command_line.ts";
import { type Command, COMMANDS } from "./commands.ts";
import { SERVER_FLAGS } from "./flags.ts";
import { addRoot, type Invocation, startAuditLog } from "./invocation.ts";

/** The commands of version 0.1. A client's configuration may name a folder that is spelled like any other. */
const FIRST_COMMANDS = ["config", "doctor", "log", "show", "undo", "trash", "call"];

/** Runs the program and resolves to its exit code: 0, 1 for a command that failed, or 2 for a start that was refused. */
export async function main(args: readonly string[]): Promise<number> {
  const command = commandNamed(args[0]);
  try {
    const invocation = command
      ? await readCommandLine(args.slice(1), [...command.flags, ...SERVER_FLAGS], (it, word) => it.words.push(word))
      : await readCommandLine(args, SERVER_FLAGS, (it, word) => addRoot(it.settings, word, "write"));
    if (invocation.print) {
      const text = invocation.print === "version"
        ? `fencefs ${VERSION}\n`
        : (await import("./help.ts")).helpText(command);
      await writeAll(Deno.stdout, text);
      return 0;
    }
    return await (command ? command.run({ ...invocation, command: command.name }) : serve(invocation));
  } catch (error) {
    if (error instanceof Deno.errors.BrokenPipe) return 0;
    if (!(error instanceof StartError)) throw error;
    log("error", error.message);
    return 2;
  } finally {
    await flushLog();
  }
}

function commandNamed(word: string | undefined): Command | undefined {
  const command = COMMANDS.find(({ name }) => name === word);
  if (!command || FIRST_COMMANDS.includes(command.name)) return command;
  const isFolder = fileInfo(command.name)?.isDirectory;
  return isFolder && isStartedByClient() ? undefined : command;
}

/** A client gives a pipe or a socket for stdin. A terminal and the null device are character devices. */
function isStartedByClient(): boolean {
  if (Deno.build.os === "windows") return !Deno.stdin.isTerminal();
  const stdin = process.getBuiltinModule("node:fs").fstatSync(0);
  return stdin.isFIFO() || stdin.isSocket();
}

async function serve({ settings }: Invocation): Promise<number> {
  if (Deno.build.standalone) raiseOpenFileLimit();
  leaveStartingFolder(() => {
    const store = locateStore(settings, currentMachine());
    return store.problem ? undefined : store.path;
  });
  await startAuditLog(settings);
  if (settings.roots.length === 0) {
    const effect = settings.rootsMode === "ignore"
      ? "the client's roots are ignored, so nothing can be reached"
      : "only the client's roots, if it has any, can be reached";
    log("warn", `No folder was given: ${effect}. To name one: fencefs DIR`);
  }
  if (Deno.stdin.isTerminal()) {
    log(
      "info",
      "Waiting for an MCP client to send JSON-RPC on stdin (Ctrl-C stops). " +
        "To try a tool by hand: fencefs call list_directory. For more: fencefs --help",
    );
  }
  await serveStdio(settings);
  return 0;
}
