// The one place that starts programs. There is no shell, and a program inherits no stream and no variable.
import { Buffer } from "node:buffer";
import { capMemory } from "./memory_cap.ts";

export interface Run {
  /** An absolute path, so that nothing is looked up. */
  program: string;
  args: string[];
  cwd?: string;
  env?: Record<string, string>;
  stdin?: string;
  timeLimitMs: number;
  /** In bytes, for each of stdout and stderr. */
  outputLimit: number;
  /** In bytes. It holds before the program gets its stdin. Only where `canCapMemory`. */
  memoryLimit?: number;
}

export interface RunResult {
  code: number;
  stdout: string;
  stdoutBytes: Uint8Array;
  stderr: string;
  /** Why the program was killed, if it was. Its output is then incomplete. */
  stopped?: "time" | "output" | "closing" | "no memory limit";
}

const running = new Set<(reason: RunResult["stopped"]) => void>();

/** Runs a program to its end or to a limit. Rejects only if it cannot be started. */
export async function run(
  { program, args, cwd, env, stdin, timeLimitMs, outputLimit, memoryLimit }: Run,
): Promise<RunResult> {
  const child = new Deno.Command(program, {
    args,
    cwd,
    env,
    clearEnv: true,
    stdin: stdin === undefined ? "null" : "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const readers = [child.stdout.getReader(), child.stderr.getReader()];
  let stopped: RunResult["stopped"];
  const stop = (reason: RunResult["stopped"]): void => {
    stopped ??= reason;
    // A child of the program could hold the pipes open.
    for (const reader of readers) reader.cancel().catch(() => {});
    try {
      child.kill("SIGKILL");
    } catch { /* It has ended already. */ }
  };
  const timer = setTimeout(stop, timeLimitMs, "time");
  running.add(stop);
  try {
    if (memoryLimit !== undefined && !capMemory(child.pid, memoryLimit)) stop("no memory limit");
    // A program may end without reading its input.
    if (stdin !== undefined) new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {});
    const [stdout, stderr] = await Promise.all(readers.map((it) => collect(it, outputLimit, () => stop("output"))));
    const { code } = await child.status;
    return { code, stdout: stdout.toString(), stdoutBytes: stdout, stderr: stderr.toString(), stopped };
  } finally {
    clearTimeout(timer);
    running.delete(stop);
  }
}

/** Kills every program that this thread is running. */
export function stopPrograms(): void {
  for (const stop of running) stop("closing");
}

async function collect(
  reader: ReadableStreamDefaultReader<Uint8Array>,
  limit: number,
  onExcess: () => void,
): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for (let chunk; (chunk = (await reader.read()).value);) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > limit) onExcess();
  }
  return Buffer.concat(chunks).subarray(0, limit);
}
