import type { AllowedPath } from "../disk/allowed_path.ts";
import { pathsOf } from "../policy/paths.ts";
import type { Plan } from "./plan/plan.ts";
import { type LineSpan, ShownLines } from "./shown_lines.ts";
import type { WriteStep } from "./steps/steps.ts";

const MOST_REMEMBERED = 20_000;

interface SeenFile {
  /** Absent after an append, and for a file too large to hash. */
  hash?: string;
  /** Absent if the client has read none of it. */
  lines?: ShownLines;
}

/** Each file as this server last showed or wrote it: its hash, and which of its lines the client knows. */
export class Seen {
  readonly #files = new Map<string, SeenFile>();

  note(path: AllowedPath, hash: string): void {
    this.#remember(path.real, { hash, lines: this.#linesAt(path.real, hash) });
  }

  /** Call it after `note`, which forgets the lines of a file that has changed. */
  noteLines(path: AllowedPath, span: LineSpan): void {
    const { hash, lines = new ShownLines() } = this.#files.get(path.real) ?? {};
    lines.noteRead(span);
    this.#remember(path.real, { hash, lines });
  }

  hashOf(real: string): string | undefined {
    return this.#files.get(real)?.hash;
  }

  linesOf(real: string): ShownLines | undefined {
    return this.#files.get(real)?.lines;
  }

  /** Keeps up with a change that this server made. */
  follow(plan: Plan): void {
    for (const step of plan.list.steps) {
      if (step.op === "write") {
        this.#remember(step.path, { hash: step.after.hash, lines: this.#linesAfter(step, plan) });
      } else if (step.op === "append" || step.op === "truncate") {
        this.#remember(step.path, { lines: this.linesOf(step.path) });
      } else if (step.op !== "chmod" && step.op !== "mkdir") {
        this.#carry(step.path, "to" in step ? step.to : undefined, pathsOf(plan.policy.machine).sep);
      }
    }
  }

  /** The known lines, unless they are those of a version with another hash. */
  #linesAt(real: string, hash: string): ShownLines | undefined {
    return (this.hashOf(real) ?? hash) === hash ? this.linesOf(real) : undefined;
  }

  #linesAfter({ path, before, after }: WriteStep, { advice, list }: Plan): ShownLines | undefined {
    if (advice.sentWhole.has(path)) return ShownLines.whole();
    if (!before) return undefined;
    const [old, next] = [list.bytesIfHeld(before), list.bytesIfHeld(after)];
    if (!old || !next) return undefined;
    const lines = this.linesOf(path);
    lines?.noteEdit(old, next);
    return lines;
  }

  #carry(from: string, to: string | undefined, sep: string): void {
    const inside = from + sep;
    const affected = this.#files.has(from) ? [from] : [...this.#files.keys()].filter((path) => path.startsWith(inside));
    for (const path of affected) {
      const file = this.#files.get(path)!;
      this.#files.delete(path);
      if (to) this.#files.set(to + path.slice(from.length), file);
    }
  }

  #remember(real: string, file: SeenFile): void {
    this.#files.delete(real);
    this.#files.set(real, file);
    if (this.#files.size > MOST_REMEMBERED) this.#files.delete(this.#files.keys().next().value!);
  }
}
