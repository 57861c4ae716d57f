import { messageOf, ToolError } from "../base/errors.ts";
import { clipChars } from "./clip.ts";
import { escapeRegex } from "./pattern/escapes.ts";
import { translatePattern } from "./pattern/translate.ts";

export { escapeRegex };

export const SIMPLER_REGEX = "Use a simpler pattern, without nested repeats such as (a+)+.";

/**
 * A caller's regex, translated, in Unicode mode. Of `flags`, `m` makes `^` and `$` match at each LF. One that is invalid
 * is VALIDATION with `hint`. It runs the regex once, so call it inside a task.
 */
export function compileCallerRegex(pattern: string, flags: string, hint: string): RegExp {
  try {
    const { source, ignoreCase } = translatePattern(pattern, flags.includes("m") ? "line" : "text");
    const regex = new RegExp(source, `${flags.replace(/[im]/g, "")}${ignoreCase || flags.includes("i") ? "i" : ""}u`);
    // The engine finds a regex too large only when it first runs it.
    regex.test("");
    return regex;
  } catch (error) {
    const reason = error instanceof SyntaxError ? error.message.split(": ").at(-1)! : messageOf(error);
    const message = `${JSON.stringify(clipChars(pattern, 80))} is not a valid regex: ${clipChars(reason, 200)}.`;
    throw new ToolError("VALIDATION", message, hint);
  }
}

/** Whether a regex has no repeat or group, and is so short that it is surely quick on `length` characters. */
export function isQuickRegex(source: string, length: number): boolean {
  return source.length * length <= 8_000_000 && !/[*+?{(]/.test(source.replace(/\\[^]/g, ""));
}
