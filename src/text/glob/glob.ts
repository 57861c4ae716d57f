import { ToolError } from "../../base/errors.ts";
import { withTimeLimit } from "../time_limit.ts";
import { compileName } from "./wildmatch.ts";

export const GLOB_CHARACTER = /[*?[{]/;

const MAX_PATTERN_LENGTH = 4096;
/** For all the calls of one `Globs` together, so that a slow pattern cannot take it again for each folder. */
const TIME_LIMIT_MS = 2000;
/** What honest matching may take on top of that, however large the tree. */
const MS_PER_TEST = 0.01;
const MS_PER_CALL = 2;
/** A name with no wildcard but a `*` at either end, which needs no regex and no time limit. */
const SIMPLE = /^\*?[^*?[\]{}\\]*\*?$/;
/** Two wildcards and no braces are quadratic at worst, so a few such tests cost less than their time limit would. */
const TAME = /^[^*{]*(\*\*?(?!\*)[^*{]*){0,2}$/;
const UNTIMED_TESTS = 1024;

export interface Candidate {
  /** From the folder that the patterns are relative to, with forward slashes. */
  relative: string;
  /** The last segment of `relative`, where the caller has it at hand. */
  name?: string;
  isFolder: boolean;
}

export interface Globs {
  /**
   * The candidates that any pattern matches. Pass many at once: each call pays for a time limit, and throws TIMEOUT if
   * a pattern runs away. A pattern's segment that is the very name of a segment among them, like `[slug]`, is literal
   * from then on.
   */
  select<Item extends Candidate>(candidates: readonly Item[]): Item[];
}

interface Pattern {
  segments: string[];
  anchored: boolean;
  foldersOnly: boolean;
  /** By glob source, which varies with the segments that are literal. */
  compiled: Map<string, RegExp>;
}

/**
 * Globs as people write them: `*`, `**`, `?`, `[!a]` and `{a,b}`. One with no slash matches at any depth, a leading
 * `/` or `./` anchors it, and a trailing `/` takes only folders. Dotfiles match. Round brackets are plain characters.
 */
export async function compileGlobs(globs: readonly string[], { ignoreCase = false } = {}): Promise<Globs> {
  const patterns = globs.map(parse).filter(({ segments }) => segments.length > 0);
  const isSimple = ({ segments, anchored }: Pattern): boolean => !anchored && !ignoreCase && SIMPLE.test(segments[0]);
  const simple = patterns.filter(isSimple).map(({ segments, foldersOnly }) => ({
    fits: compileName(segments[0]),
    foldersOnly,
  }));
  const fitsSimple = (candidate: Candidate): boolean =>
    simple.some(({ fits, foldersOnly }) => (candidate.isFolder || !foldersOnly) && fits(nameOf(candidate)));
  const others = patterns.filter((pattern) => !isSimple(pattern));
  if (others.length === 0) return { select: (candidates) => candidates.filter(fitsSimple) };

  const { default: picomatch } = await import("picomatch");
  const options = { dot: true, posix: true, nonegate: true, noextglob: true, windows: false, nocase: ignoreCase };
  const areTame = others.every(({ segments }) => TAME.test(segments.join("/")));
  const literals = new Set<string>();
  let overrun = 0;

  function testOf(pattern: Pattern, candidates: readonly Candidate[]): (candidate: Candidate) => boolean {
    const { segments, anchored, foldersOnly, compiled } = pattern;
    for (const segment of segments) if (isNameAmong(segment, candidates)) literals.add(segment);
    const source = segments.map((segment) => literals.has(segment) ? asLiteral(segment) : asGlob(segment)).join("/");
    // With the s flag, a line break in a name is a character like any other.
    if (!compiled.has(source)) {
      compiled.set(source, new RegExp(picomatch.makeRe(source, options), ignoreCase ? "is" : "s"));
    }
    const regex = compiled.get(source)!;
    return (candidate) =>
      (candidate.isFolder || !foldersOnly) && regex.test(anchored ? candidate.relative : nameOf(candidate));
  }

  return {
    select(candidates) {
      const work = (): typeof candidates[number][] => {
        const tests = [fitsSimple, ...others.map((pattern) => testOf(pattern, candidates))];
        return candidates.filter((candidate) => tests.some((test) => test(candidate)));
      };
      const testCount = candidates.length * patterns.length;
      if (areTame && testCount <= UNTIMED_TESTS) return work();
      const start = performance.now();
      const allowance = MS_PER_CALL + MS_PER_TEST * testCount;
      const limit = Math.ceil(Math.max(0, TIME_LIMIT_MS - overrun) + allowance);
      const selected = withTimeLimit(limit, work, "Use a glob with fewer wildcards in one name.");
      overrun = Math.max(0, overrun + performance.now() - start - allowance);
      return selected;
    },
  };
}

function nameOf({ name, relative }: Candidate): string {
  return name ?? relative.slice(relative.lastIndexOf("/") + 1);
}

function parse(glob: string): Pattern {
  if (glob.length > MAX_PATTERN_LENGTH) {
    throw new ToolError("VALIDATION", `A glob is over ${MAX_PATTERN_LENGTH} characters.`, "Give several short ones.");
  }
  // A backslash before a bracket is an escape; any other is a Windows separator.
  const slashed = glob.replace(/\\(?![[\]{}()])/g, "/");
  const segments = slashed.split("/").filter((segment) => segment !== "" && segment !== ".");
  const isAnyDepth = segments.length === 2 && segments[0] === "**";
  return {
    segments: isAnyDepth ? segments.slice(1) : segments,
    anchored: !isAnyDepth && /\/[^/]/.test(slashed),
    foldersOnly: slashed.endsWith("/"),
    compiled: new Map(),
  };
}

function isNameAmong(segment: string, candidates: readonly Candidate[]): boolean {
  return /[[{]/.test(segment) &&
    candidates.some(({ relative }) => relative.includes(segment) && `/${relative}/`.includes(`/${segment}/`));
}

function asLiteral(segment: string): string {
  return segment.replace(/[*?[\]{}()|+"]/g, "\\$&");
}

/** Escapes what picomatch would hand to the regex engine as syntax. */
function asGlob(segment: string): string {
  return segment.replace(/(?<!\\)[()|+"]/g, "\\$&");
}
