// Keeps a script's memory in step with its input. The interpreter's commands hold all that they read, many times over.
import { ToolError } from "../../base/errors.ts";
import { type Limit, LIMITS } from "../../base/limits.ts";

const HEAP_PER_INPUT_BYTE = 10;
/** These hold an object or a string for each character or value, which takes 40 to 100 times the input. */
const BY_CHARACTER = ["jq", "tr", "rev", "fold", "expand", "unexpand", "od", "strings", "html-to-markdown"];
/** These hold a few for each line. */
const BY_LINE = ["sed", "awk", "sort", "uniq", "comm", "cut", "paste", "nl", "column", "join", "tac", "diff", "xargs"];
/** These are done with one file before they read the next. */
const FILE_BY_FILE = ["sed", "awk"];

interface RunningCommand {
  name: string;
  limit?: Limit;
  bytesRead: number;
}

export class MemoryGuard {
  readonly #heapAtStart = Deno.memoryUsage().heapUsed;
  #bytesRead = 0;
  #running?: RunningCommand;

  /** Past a limit, it aborts `stop` with TOO_LARGE. */
  constructor(readonly stop: AbortController, private readonly collectGarbage?: () => void) {}

  /** Runs a command, and counts what is read meanwhile as its input. */
  async during<Result>(name: string, stdinBytes: number, run: () => Promise<Result>): Promise<Result> {
    const outer = this.#running;
    const limit = BY_CHARACTER.includes(name)
      ? LIMITS.scriptCharacterInput
      : BY_LINE.includes(name)
      ? LIMITS.scriptLineInput
      : undefined;
    this.#running = { name, limit, bytesRead: 0 };
    try {
      this.#charge(stdinBytes);
      return await run();
    } finally {
      this.#running = outer;
    }
  }

  /** Call it for each file that is read. Throws if that is too much for the running command. */
  noteInput(bytes: number): void {
    this.#bytesRead += bytes;
    this.#charge(bytes);
  }

  checkHeap(): void {
    const input = Math.min(this.#bytesRead, LIMITS.editedFile.value);
    const allowed = LIMITS.scriptMemory.value + HEAP_PER_INPUT_BYTE * input;
    const fits = (): boolean => Deno.memoryUsage().heapUsed - this.#heapAtStart <= allowed;
    if (fits()) return;
    // The heap's size includes garbage, which is no reason to refuse a script.
    this.collectGarbage?.();
    if (fits()) return;
    const message = `The script needs more memory than ${LIMITS.scriptMemory.text} plus ten times what it has read.`;
    this.stop.abort(new ToolError("TOO_LARGE", message, "Keep less in variables, and work on less at a time."));
  }

  #charge(bytes: number): void {
    const command = this.#running;
    if (!command?.limit) return;
    const { name, limit } = command;
    command.bytesRead = bytes + (FILE_BY_FILE.includes(name) ? 0 : command.bytesRead);
    if (command.bytesRead <= limit.value) return;
    const hint = "Narrow the input with grep, head or tail, or use search_files or read_file.";
    this.stop.abort(new ToolError("TOO_LARGE", `${name} takes at most ${limit.text} of input.`, hint));
    this.stop.signal.throwIfAborted();
  }
}
