// Globs as people write them in arguments and in .editorconfig.
import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { compute } from "../../threads/compute.ts";
import type { Job } from "../../threads/job.ts";
import { defineTask, totalLength } from "../../threads/task.ts";
import { expandBraces } from "./braces.ts";
import { compileName, compilePath } from "./wildmatch.ts";

export const GLOB_CHARACTER = /[*?[{]/;

/** Up to this product of the entries, the choices and the longest glob's length, matching is surely quick. */
const SURELY_QUICK = 100_000;

export interface GlobEntry {
  /** From the folder that the globs are relative to, with forward slashes. */
  relative: string;
  /** The last segment of `relative`, where the caller has it at hand. */
  name?: string;
  isFolder: boolean;
}

export interface Globs {
  /**
   * The entries that any glob matches. A glob's segment that is the very name of a segment among them, like `[slug]`,
   * is literal from then on. Throws TIMEOUT if there are too many globs for so many entries.
   */
  select<Item extends GlobEntry>(entries: readonly Item[], job: Job): Promise<Item[]>;
  /** `select` for one entry, at once. */
  matches(entry: GlobEntry): boolean;
}

type Test = (entry: GlobEntry) => boolean;

interface Selecting {
  globs: string[];
  literals: ReadonlySet<string>;
  ignoreCase: boolean;
  entries: GlobEntry[];
}

/** Whether any glob matches, for each entry. */
export const matchGlobs = defineTask({
  name: "match_globs",
  hint: "Use fewer or simpler globs.",
  size: ({ entries }: Selecting) => totalLength(entries.map(({ relative }) => relative)),
  mayRunAway: true,
  place: () => "worker",
  run({ globs, literals, ignoreCase, entries }, { shouldStop }): boolean[] {
    const tests = globs.flatMap((glob) => testsFor(glob, literals, ignoreCase));
    return entries.map((entry) => !shouldStop() && tests.some((test) => test(entry)));
  },
});

/**
 * Takes `*`, `**`, `?`, `[!a]` and `{a,b}`. A glob with no slash matches at any depth, a leading `/` or `./` anchors it,
 * and a trailing `/` takes only folders. Dotfiles match. Round brackets are plain characters.
 */
export function compileGlobs(globs: readonly string[], { ignoreCase = false } = {}): Globs {
  if (globs.some(({ length }) => length > LIMITS.globLength.value)) {
    throw new ToolError("VALIDATION", `A glob is over ${LIMITS.globLength.text}.`, "Give several short ones.");
  }
  // A backslash before a bracket is an escape; any other is a Windows separator.
  const slashed = globs.map((glob) => glob.replace(/\\(?![[\]{}()])/g, "/"));
  const mayBeLiteral = slashed.flatMap((glob) => glob.split("/")).filter((segment) => /[[{]/.test(segment));
  const literals = new Set<string>();
  const compile = (): Test[] => slashed.flatMap((glob) => testsFor(glob, literals, ignoreCase));
  let tests = compile();
  const longest = slashed.reduce((most, { length }) => Math.max(most, length), 0);
  const isMatched = (entry: GlobEntry): boolean => tests.some((test) => test(entry));
  function noteLiterals(entries: readonly GlobEntry[]): void {
    const found = mayBeLiteral.filter((segment) => !literals.has(segment) && isNameAmong(segment, entries));
    for (const segment of found) literals.add(segment);
    if (found.length > 0) tests = compile();
  }
  return {
    async select(entries, job) {
      noteLiterals(entries);
      if (entries.length * tests.length * longest <= SURELY_QUICK) return entries.filter(isMatched);
      const plain = entries.map(({ relative, name, isFolder }) => ({ relative, name, isFolder }));
      const matched = await compute(job, matchGlobs, { globs: slashed, literals, ignoreCase, entries: plain });
      return entries.filter((_, index) => matched[index]);
    },
    matches(entry) {
      noteLiterals([entry]);
      return isMatched(entry);
    },
  };
}

/** One test for each choice in the glob's braces. */
function testsFor(glob: string, literals: ReadonlySet<string>, ignoreCase: boolean): Test[] {
  if (/^\p{ASCII}*$/u.test(glob)) return testsAsSpelled(glob, literals, ignoreCase);
  // Names from macOS are often decomposed, so both sides are composed.
  const composed = new Set([...literals].map((literal) => literal.normalize()));
  return testsAsSpelled(glob.normalize(), composed, ignoreCase)
    .map((test) => ({ relative, isFolder }) => test({ relative: relative.normalize(), isFolder }));
}

function testsAsSpelled(glob: string, literals: ReadonlySet<string>, ignoreCase: boolean): Test[] {
  const isAnchored = /\/[^/]/.test(glob);
  const escaped = glob.split("/").map((segment) =>
    literals.has(segment) ? segment.replace(/[*?[{]/g, "\\$&") : segment
  );
  // In `src/**{.js,.ts}`, the stars span folders.
  return expandBraces(escaped.join("/").replaceAll("/**{", "/**/*{")).map((choice): Test => {
    // Compiled at first use, which for thousands of choices is in a Worker.
    let test: Test | undefined;
    return (entry) => (test ??= compileChoice(choice, isAnchored, ignoreCase))(entry);
  });
}

function compileChoice(choice: string, isAnchored: boolean, ignoreCase: boolean): Test {
  const segments = segmentsOf(choice);
  if (segments.length === 0) return () => false;
  const foldersOnly = choice.endsWith("/");
  // The last name is a cheap test, which spares most entries the test of their whole path.
  const nameFits = compileName(segments.at(-1)!, ignoreCase);
  const pathFits = isAnchored ? compilePath(segments, ignoreCase) : undefined;
  return (entry) =>
    (entry.isFolder || !foldersOnly) && nameFits(nameOf(entry)) && (!pathFits || pathFits(entry.relative.split("/")));
}

function segmentsOf(glob: string): string[] {
  // A bracket that never closes is a plain character.
  const segments = glob.replace(/(?<!\\)\[(?![^/]+\])/g, "\\[").split("/").filter((it) => it !== "" && it !== ".");
  // `a/**` takes `a` itself, but `*/**` must not take every name.
  return segments.at(-1) === "**" && /(?<!^\*)\*$/.test(segments.at(-2) ?? "") ? [...segments, "*"] : segments;
}

function nameOf(entry: GlobEntry): string {
  return entry.name ?? entry.relative.slice(entry.relative.lastIndexOf("/") + 1);
}

function isNameAmong(segment: string, entries: readonly GlobEntry[]): boolean {
  return entries.some(({ relative }) => relative.includes(segment) && `/${relative}/`.includes(`/${segment}/`));
}
