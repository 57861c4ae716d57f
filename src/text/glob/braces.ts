import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";

/** An escaped character, a set in square brackets, or one of the characters that make up braces. */
const TOKEN = /\\.|\[[^\]/]+\]|[{,}]/gs;

/** The globs that `a.{js,ts}` or `v{1..3}` stands for. Other braces are plain characters. */
export function expandBraces(glob: string): string[] {
  const seen = new Set([glob]);
  const expanded: string[] = [];
  // The loop also visits what it adds to the set.
  for (const next of seen) {
    const choices = expandFirst(next);
    if (!choices) expanded.push(next);
    for (const choice of choices ?? []) seen.add(choice);
    if (seen.size > LIMITS.globAlternatives.value) {
      throw new ToolError("VALIDATION", "A glob's braces stand for too many names.", "Use * or [a-z] in their place.");
    }
  }
  return expanded;
}

/** Expands the first pair of braces to close. Undefined if there is none. */
function expandFirst(glob: string): string[] | undefined {
  /** For each open brace, its offset and those of its commas. */
  const open: number[][] = [];
  for (const { 0: token, index } of glob.matchAll(TOKEN)) {
    if (token === "{") open.push([index]);
    if (token === ",") open.at(-1)?.push(index);
    const marks = token === "}" ? open.pop() : undefined;
    if (!marks) continue;
    const parts = marks.map((mark, at) => glob.slice(mark + 1, marks[at + 1] ?? index));
    const choices = parts.length > 1 ? parts : sequence(parts[0]);
    if (choices) return choices.map((choice) => glob.slice(0, marks[0]) + choice + glob.slice(index + 1));
  }
  return undefined;
}

/** `a..c` or `08..11`, in either order. */
function sequence(text: string): string[] | undefined {
  const ends = text.split("..");
  if (/^[^.]\.\.[^.]$/.test(text)) return [`[${ends.sort().join("-")}]`];
  if (!/^\d+\.\.\d+$/.test(text)) return undefined;
  const [low, high] = ends.sort((a, b) => Number(a) - Number(b));
  const length = Math.min(Number(high) - Number(low) + 1, LIMITS.globAlternatives.value);
  return Array.from({ length }, (_, step) => String(Number(low) + step).padStart(low.length, "0"));
}
