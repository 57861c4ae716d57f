import { ToolError } from "../errors.ts";
import { withTimeLimit } from "../text/time_limit.ts";

const MAX_PATTERN_LENGTH = 4096;
const TIME_LIMIT_MS = 2000;

export interface Candidate {
  /** From the folder that the patterns are relative to, with forward slashes. */
  relative: string;
  isFolder: boolean;
}

export interface Globs {
  /**
   * The candidates that any pattern matches. Pass many at once: each call pays for a time limit, and throws TIMEOUT if
   * a pattern runs away. A pattern's segment that is the very name of a segment among them, like `[slug]`, is literal.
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
  if (patterns.length === 0) return { select: () => [] };
  const { default: picomatch } = await import("picomatch");
  const options = { dot: true, posix: true, nonegate: true, noextglob: true, windows: false, nocase: ignoreCase };

  function expression({ segments, anchored, compiled }: Pattern, candidates: readonly Candidate[]): RegExp {
    const parts = segments.map((segment) => isNameAmong(segment, candidates) ? asLiteral(segment) : asGlob(segment));
    const source = (anchored ? "" : "**/") + parts.join("/");
    // With the s flag, a line break in a name is a character like any other.
    if (!compiled.has(source)) {
      compiled.set(source, new RegExp(picomatch.makeRe(source, options), ignoreCase ? "is" : "s"));
    }
    return compiled.get(source)!;
  }

  return {
    select: (candidates) =>
      withTimeLimit(TIME_LIMIT_MS, () => {
        const tests = patterns.map((pattern) => [expression(pattern, candidates), pattern.foldersOnly] as const);
        return candidates.filter(({ relative, isFolder }) =>
          tests.some(([regex, foldersOnly]) => (isFolder || !foldersOnly) && regex.test(relative))
        );
      }, "Use a glob with fewer wildcards in one name."),
  };
}

function parse(glob: string): Pattern {
  if (glob.length > MAX_PATTERN_LENGTH) {
    throw new ToolError("VALIDATION", `A glob is over ${MAX_PATTERN_LENGTH} characters.`, "Give several short ones.");
  }
  // A backslash before a bracket is an escape; any other is a Windows separator.
  const slashed = glob.replace(/\\(?![[\]{}()])/g, "/");
  return {
    segments: slashed.split("/").filter((segment) => segment !== "" && segment !== "."),
    anchored: /\/[^/]/.test(slashed),
    foldersOnly: slashed.endsWith("/"),
    compiled: new Map(),
  };
}

function isNameAmong(segment: string, candidates: readonly Candidate[]): boolean {
  return /[[{]/.test(segment) && candidates.some(({ relative }) => `/${relative}/`.includes(`/${segment}/`));
}

function asLiteral(segment: string): string {
  return segment.replace(/[*?[\]{}()|+"]/g, "\\$&");
}

/** Escapes what picomatch would hand to the regex engine as syntax. */
function asGlob(segment: string): string {
  return segment.replace(/(?<!\\)[()|+"]/g, "\\$&");
}
