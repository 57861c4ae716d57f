// Whether a text seems to name a path. It goes by spelling, so that it works on any kind of file. Paths have slashes.
import { posix } from "node:path";
import { escapeRegex } from "../../text/caller_regex.ts";
import { decoded, SCRIPT_SUFFIX } from "./mend.ts";

const PATH_LIKE = /[\p{L}\p{M}\p{N}_@~#$%+./-]+/gu;

export interface OldPath {
  /** Absolute. */
  path: string;
  isFolder: boolean;
}

/** The ways that an import spells a path: without its suffix, and for an index, as its folder. */
function spellings(path: string): string[] {
  const bare = path.replace(SCRIPT_SUFFIX, "");
  return bare === path ? [path] : [...new Set([bare, bare.replace(/\/index$/, "")])];
}

/** The words of which every mention holds one. */
export function telltaleWords({ path }: OldPath): string[] {
  return spellings(path.replace(/\.py$/, "")).map((spelling) => {
    const name = posix.basename(spelling);
    return name.replace(/(?<=.)\.\w+$/, "").match(/[\w-]+/g)?.sort((a, b) => b.length - a.length)[0] ?? name;
  });
}

/** `file` is where the text is. It knows relative paths, paths from some folder above, aliases and Python's imports. */
export function mentions(text: string, file: string, old: OldPath): boolean {
  const words = telltaleWords(old);
  const targets = old.isFolder ? [old.path] : spellings(old.path);
  const name = posix.basename(old.path);
  if (/\s/.test(name) && text.includes(name)) return true;
  if (/\.pyi?$/.test(file) && (old.isFolder || name.endsWith(".py"))) {
    const module = escapeRegex(name.replace(/\.py$/, ""));
    if (new RegExp(String.raw`^[ \t]*(from|import)\s[^\n#]*\b${module}\b`, "m").test(text)) return true;
  }
  for (const [written] of text.matchAll(PATH_LIKE)) {
    if (!words.some((word) => written.includes(word))) continue;
    const token = decoded(written).replace(/(?<=.)#.*|(?<=\w)\.+$/, "");
    // A bare word is not a path.
    if (!token.includes("/") && (old.isFolder || token !== name || !name.includes("."))) continue;
    const spelled = old.isFolder ? token : token.replace(SCRIPT_SUFFIX, "");
    if (namesOneOf(targets, spelled, file, old.isFolder)) return true;
  }
  return false;
}

function namesOneOf(targets: string[], token: string, file: string, isFolder: boolean): boolean {
  if (/^\.\.?\//.test(token)) {
    const path = posix.join(posix.dirname(file), token);
    return targets.some((target) => path === target || (isFolder && path.startsWith(`${target}/`)));
  }
  const names = token.split("/").filter(Boolean);
  // An alias such as `@/` or `~lib/` stands for some folder. It may be the very one that moved.
  if (/^[@~#$]/.test(token)) names[0] = names[0].slice(1);
  const starts = /^[@~#$]/.test(token) ? [0, 1] : [0];
  const ends = isFolder ? names.map((_, at) => at + 1) : [names.length];
  const tails = starts.flatMap((start) => ends.map((end) => names.slice(start, end).join("/"))).filter(Boolean);
  return tails.some((tail) => targets.some((target) => `/${target}`.endsWith(`/${tail}`) || target === `/${tail}`));
}
