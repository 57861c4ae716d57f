// The one place that starts programs. There is no shell, and a program inherits no stream and no variable.

export interface Run {
  /** An absolute path, so that nothing is looked up. */
  program: string;
  args: string[];
  stdin?: string;
  timeLimitMs: number;
  /** In bytes, for each of stdout and stderr. */
  outputLimit: number;
}

export interface Outcome {
  code: number;
  stdout: string;
  stderr: string;
  /** Why the program was killed, if it was. Its output is then incomplete. */
  stopped?: "time" | "output" | "closing";
}

const running = new Set<(reason: Outcome["stopped"]) => void>();

/** Runs a program to its end or to a limit. Rejects only if it cannot be started. */
export async function run({ program, args, stdin, timeLimitMs, outputLimit }: Run): Promise<Outcome> {
  const child = new Deno.Command(program, {
    args,
    clearEnv: true,
    stdin: stdin === undefined ? "null" : "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const readers = [child.stdout.getReader(), child.stderr.getReader()];
  let stopped: Outcome["stopped"];
  const stop = (reason: Outcome["stopped"]): void => {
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
    // A program may end without reading its input.
    if (stdin !== undefined) new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {});
    const [stdout, stderr] = await Promise.all(readers.map((it) => collect(it, outputLimit, () => stop("output"))));
    const { code } = await child.status;
    return { code, stdout, stderr, stopped };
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
): Promise<string> {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let text = "";
  let size = 0;
  for (let chunk; (chunk = (await reader.read()).value);) {
    text += decoder.decode(chunk.subarray(0, Math.max(0, limit - size)), { stream: true });
    size += chunk.length;
    if (size > limit) onExcess();
  }
  return text + decoder.decode();
}
