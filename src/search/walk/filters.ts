// `exclude` and `file_types`, as people write them.
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { compileGlobs, GLOB_CHARACTER, type Globs } from "../../text/glob/glob.ts";
import { LANGUAGE_SUFFIXES } from "./language_names.ts";

/**
 * An item with commas counts whole too, since a name may hold one. Beside other globs, `!keep.log` is an exception.
 * Alone, it is ripgrep's way to say what to leave out.
 */
export function compileExclude(items: readonly string[] = [], top?: AllowedPath): Globs | undefined {
  const globs = withParts(items);
  const { plain, negated } = bySign(globs);
  const readings = (glob: string): string[] => readingsFrom(top, glob);
  // A name may begin with ! too, so each glob also counts as it is written.
  return plain.length > 0 ? except(globs, negated, readings) : except([...globs, ...negated], [], readings);
}

/** Files, folders or globs to keep to. One that starts with `!` is left out. */
export function compileInclude(items: readonly string[] = [], top?: AllowedPath): Globs | undefined {
  return including(
    withParts(items),
    (glob) => [glob, `${glob.replace(/\/$/, "")}/**`].flatMap((it) => readingsFrom(top, it)),
  );
}

/**
 * `ts` and `.ts` mean `*.ts`, `_test.go` is a suffix too, and `python` means that language's. `Makefile` also means that
 * very name. A type that starts with `!` is left out.
 */
export function compileFileTypes(items: readonly string[] = [], top?: AllowedPath): Globs | undefined {
  return including(items.flatMap(splitAtCommas), (type) => {
    if (/[/\\]/.test(type)) return readingsFrom(top, type);
    if (/^[._-]/.test(type)) return [`*${type}`];
    if (GLOB_CHARACTER.test(type) && !type.startsWith("{")) return [type];
    const suffixes = LANGUAGE_SUFFIXES.get(type.toLowerCase())?.split(",") ?? [];
    return [type, ...[type, ...suffixes].map((suffix) => `*.${suffix}`)];
  });
}

function withParts(items: readonly string[]): string[] {
  return [...new Set([...items, ...items.flatMap(splitAtCommas)])];
}

function bySign(items: string[]): { plain: string[]; negated: string[] } {
  const { plain = [], negated = [] } = Object.groupBy(items, (item) => /^!./.test(item) ? "negated" : "plain");
  return { plain, negated: negated.map((item) => item.slice(1)) };
}

function including(items: string[], readings: (item: string) => string[]): Globs | undefined {
  const { plain, negated } = bySign(items);
  return except(plain.length === 0 && negated.length > 0 ? ["*"] : plain, negated, readings);
}

/** What `taken` matches and `left` does not. Undefined if nothing is taken. */
function except(taken: string[], left: string[], readings: (item: string) => string[]): Globs | undefined {
  if (taken.length === 0) return undefined;
  const globs = compileGlobs(taken.flatMap(readings));
  if (left.length === 0) return globs;
  const exceptions = compileGlobs(left.flatMap(readings).flatMap((glob) => [glob, `${insideOf(glob)}/**/*`]));
  return {
    async select(entries, job) {
      const selected = await globs.select(entries, job);
      const dropped = new Set(await exceptions.select(selected, job));
      return selected.filter((entry) => !dropped.has(entry));
    },
    matches: (entry) => globs.matches(entry) && !exceptions.matches(entry),
  };
}

/** The glob as the start of a longer path. One with no slash still fits at any depth. */
function insideOf(glob: string): string {
  const folder = glob.replace(/\/$/, "");
  return folder.includes("/") ? folder : `**/${folder}`;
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
