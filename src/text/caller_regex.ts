import { messageOf, ToolError } from "../base/errors.ts";
import { clipChars } from "./clip.ts";

export const SIMPLER_REGEX = "Use a simpler pattern, without nested repeats such as (a+)+.";

/**
 * A caller's regex, with `flags` and those of a leading `(?i)` or `(?s)`. One that is invalid is VALIDATION with `hint`.
 * It runs the regex once, so call it inside a task.
 */
export function compileCallerRegex(pattern: string, flags: string, hint: string): RegExp {
  const inline = /^\(\?[ims]+\)/.exec(pattern)?.[0] ?? "";
  const allFlags = [...new Set(flags + inline.replace(/[^is]/g, ""))].join("");
  let reason = "";
  // Unicode mode keeps characters whole, but refuses needless escapes such as \" that people often write.
  for (const unicode of ["u", ""]) {
    try {
      const regex = new RegExp(pattern.slice(inline.length), allFlags + unicode);
      // The engine finds a regex too large only when it first runs it.
      regex.test("");
      return regex;
    } catch (error) {
      reason = messageOf(error).split(": ").at(-1)!;
    }
  }
  throw new ToolError("VALIDATION", `${JSON.stringify(clipChars(pattern, 80))} is not a valid regex: ${reason}.`, hint);
}

/** The source of a regex that matches just `text`. */
export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Whether a regex has no repeat or group, and is so short that it is surely quick on `length` characters. */
export function isQuickRegex(source: string, length: number): boolean {
  return source.length * length <= 8_000_000 && !/[*+?{(]/.test(source.replace(/\\[^]/g, ""));
}
