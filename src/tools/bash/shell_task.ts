// The interpreter, as a task for a compute Worker. Its files stay in the core, which it calls back.
import type { ExecResult, IFileSystem } from "just-bash/browser";
import { messageOf, ToolError } from "../../base/errors.ts";
import { garbageCollector } from "../../base/garbage.ts";
import { LIMITS } from "../../base/limits.ts";
import type { Machine } from "../../base/machine.ts";
import { defineTask } from "../../threads/task.ts";
import { byteString, readyForPipe } from "./byte_strings.ts";
import { LIKE_GNU } from "./gnu/mod.ts";
import { MemoryGuard } from "./memory_guard.ts";
import { COMMAND_FOLDERS, ShellPaths } from "./paths.ts";

const CHECK_EVERY_MS = 20;
/** How a command reports one of the interpreter's own limits, such as that on awk's loops. */
const LIMIT_EXIT_CODE = 126;
const LIMIT_MESSAGE = /limit|exceeded|too many/i;

export const FILE_CALLS = [
  "readFile",
  "readFileBuffer",
  "writeFile",
  "appendFile",
  "exists",
  "stat",
  "lstat",
  "readdir",
  "readlink",
  "realpath",
  "mkdir",
  "createExclusive",
  "rm",
  "cp",
  "mv",
  "chmod",
  "symlink",
  "link",
  "utimes",
] as const;

export type FileCalls = Required<Pick<IFileSystem, typeof FILE_CALLS[number]>>;

export interface ShellInput {
  command: string;
  cwd: string;
  home: string;
  machine: Machine;
  /** Whether a root overlaps /bin or /usr/bin. If not, looking a command up there needs no call to the core. */
  reachesCommandFolders: boolean;
}

export interface ShellOutput {
  stdout: string;
  stderr: string;
  exitCode: number;
  /** A command that one of the interpreter's limits cut short, though the script may have gone on. */
  cutShort?: string;
}

export const shellTask = defineTask({
  name: "shell",
  hint: "Do less in one call.",
  size: ({ command }: ShellInput) => command.length,
  place: () => "worker",
  load: (_input: ShellInput, _calls: FileCalls) => Promise.all([import("just-bash/browser"), garbageCollector()]),
  async run(input, { loaded, calls, shouldStop }): Promise<ShellOutput> {
    const [{ Bash, defineCommand, getCommandNames }, collectGarbage] = loaded;
    const stop = new AbortController();
    const guard = new MemoryGuard(stop, collectGarbage);
    let nextCheck = 0;
    const check = (): void => {
      if (performance.now() < nextCheck) return;
      nextCheck = performance.now() + CHECK_EVERY_MS;
      if (shouldStop()) stop.abort();
      guard.checkHeap();
    };
    let cutShort: string | undefined;
    const guarded = getCommandNames().map((name) =>
      defineCommand(name, async (args, { stdin, origCommand, fs, cwd }) => {
        const run = origCommand!;
        const isFolder = (path: string): Promise<boolean | undefined> =>
          fs.stat(fs.resolvePath(cwd, path)).then((info) => info.isDirectory, () => undefined);
        const likeGnu = async (): Promise<ExecResult> =>
          await (LIKE_GNU.get(name)?.({ name, args, run, isFolder }) ?? run(args));
        const result = await guard.during(name, String(stdin).length, likeGnu).catch((error) => {
          if (error instanceof ToolError) stop.abort(error);
          throw error;
        });
        if (result.exitCode === LIMIT_EXIT_CODE && LIMIT_MESSAGE.test(result.stderr)) cutShort ??= name;
        return readyForPipe(result);
      })
    );
    const shell = new Bash({
      fs: fileSystem(input, calls, guard),
      cwd: input.cwd,
      env: { HOME: input.home, TMPDIR: "." },
      customCommands: guarded,
      executionLimits: { maxExecutionTimeMs: LIMITS.scriptTime.value },
      // A busy script lets no timer fire, but each step of the shell, awk, sed and jq calls this.
      coverage: {
        hit(): void {
          check();
          stop.signal.throwIfAborted();
        },
      },
      // It patches globals, which the Worker's other tasks share.
      defenseInDepth: false,
    });
    const timer = setInterval(check, CHECK_EVERY_MS);
    const { stdout, stderr, exitCode } = await shell.exec(input.command, { signal: stop.signal, rawScript: true })
      .catch((error) => ({ stdout: "", stderr: `bash: ${messageOf(error)}\n`, exitCode: 1 }));
    clearInterval(timer);
    if (shouldStop()) stop.abort();
    stop.signal.throwIfAborted();
    // A command that `timeout` gave up on may still be running.
    stop.abort();
    return { stdout, stderr, exitCode, cutShort };
  },
});

function fileSystem({ machine, reachesCommandFolders }: ShellInput, calls: FileCalls, guard: MemoryGuard): IFileSystem {
  const paths = new ShellPaths(machine);
  const counted = <Data extends { length: number }>(data: Data): Data => {
    guard.noteInput(data.length);
    return data;
  };
  // The Worker's next task must not get the calls of a command that outlived this script.
  const forward = (name: keyof FileCalls) => async (...args: unknown[]): Promise<unknown> => {
    guard.stop.signal.throwIfAborted();
    return await Reflect.apply(calls[name], calls, args);
  };
  const core = Object.fromEntries(FILE_CALLS.map((name) => [name, forward(name)])) as FileCalls;
  const isCommandLookup = (path: string): boolean =>
    !reachesCommandFolders && COMMAND_FOLDERS.some((folder) => path.startsWith(`${folder}/`));
  return {
    ...core,
    readFile: (path, option) => core.readFile(path, option).then(counted),
    readFileBuffer: (path) => core.readFileBuffer(path).then(counted),
    readFileBytes: (path) => core.readFileBuffer(path).then(counted).then(byteString),
    exists: async (path) => !isCommandLookup(path) && await core.exists(path),
    resolvePath: (base, path) => paths.resolve(base, path),
    // Only in-memory file systems can answer this, and globs do not use it.
    getAllPaths: () => [],
  };
}
