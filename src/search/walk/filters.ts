// `exclude` and `file_types`, as people write them.
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { compileGlobs, GLOB_CHARACTER, type Globs } from "../../text/glob/glob.ts";

/** An item with commas counts whole too, since a name may hold one. */
export function compileExclude(items: readonly string[] = [], top?: AllowedPath): Globs | undefined {
  const globs = [...new Set([...items, ...items.flatMap(splitAtCommas)])];
  return globs.length > 0 ? compileGlobs(globs.flatMap((glob) => readingsFrom(top, glob))) : undefined;
}

/** `ts` and `.ts` mean `*.ts`, and `_test.go` is a suffix too. `Makefile` also means that very name. */
export function compileFileTypes(items: readonly string[] = [], top?: AllowedPath): Globs | undefined {
  const globs = items.flatMap(splitAtCommas).flatMap((type) => {
    if (/[/\\]/.test(type)) return readingsFrom(top, type);
    if (/^[._-]/.test(type)) return [`*${type}`];
    return GLOB_CHARACTER.test(type) && !type.startsWith("{") ? [type] : [type, `*.${type}`];
  });
  return globs.length > 0 ? compileGlobs(globs) : undefined;
}

/** A glob starts at the walk's top. One that begins with the top's own path, as results spell it, is read that way too. */
export function readingsFrom(top: AllowedPath | undefined, glob: string): string[] {
  const slashed = (text: string): string => text.replaceAll("\\", "/");
  const plain = glob.replace(/^\.\//, "");
  const start = top && [top.shown, top.given, top.real].find((path) => slashed(plain).startsWith(`${slashed(path)}/`));
  return start ? [glob, plain.slice(start.length)] : [glob];
}

/** Does not split at the commas of `{a,b}`. */
function splitAtCommas(list: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const character of list) {
    if (character === "{") depth++;
    else if (character === "}" && depth > 0) depth--;
    if (character === "," && depth === 0) parts.push("");
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim()).filter((part) => part !== "");
}
