// The one glob engine: git's wildmatch, with `*`, `?`, `[a-z]` and `**`. It builds no regex, so a pattern that an agent
// wrote cannot backtrack without bound: nothing here is worse than quadratic. It is also about ten times as fast as the
// `ignore` package, which matters in a walk.

/** A test of one character of a name, or of one name of a path. ANY stands for `*` or `**`. */
type Token = typeof ANY | ((item: string) => boolean);
type Fold = (text: string) => string;

const ANY = Symbol("any run");

const LONGEST_CLASS = 32;
const CLASSES: Readonly<Record<string, RegExp>> = {
  alnum: /[a-z\d]/i,
  alpha: /[a-z]/i,
  blank: /[ \t]/,
  cntrl: /[^ -~\x80-\xff]/,
  digit: /\d/,
  graph: /[!-~]/,
  lower: /[a-z]/,
  print: /[ -~]/,
  punct: /[!-/:-@[-`{-~]/,
  space: /[ \t\n\r]/,
  upper: /[A-Z]/,
  xdigit: /[a-f\d]/i,
};

/** A test of one name. A malformed pattern matches nothing, as in git. */
export function compileName(pattern: string, ignoreCase = false): (name: string) => boolean {
  const matches = compileFolded(pattern, ignoreCase ? toUpperCase : (text) => text);
  return ignoreCase ? (name) => matches(toUpperCase(name)) : matches;
}

/** Folds as a regex's `i` flag does: no character changes its length, which `?` counts, or becomes ASCII. */
function toUpperCase(text: string): string {
  if (/^[ -~]*$/.test(text)) return text.toUpperCase();
  return text.replace(/[^ıſ]/g, (unit) => unit.toUpperCase().length === 1 ? unit.toUpperCase() : unit);
}

/** A test of a name that has been through `fold`. */
function compileFolded(pattern: string, fold: Fold): (name: string) => boolean {
  const [, before, plain, after] = /^(\*?)([^*?[\\]*)(\*?)$/.exec(fold(pattern)) ?? [];
  if (plain !== undefined) {
    if (before) return after ? (name) => name.includes(plain) : (name) => name.endsWith(plain);
    return after ? (name) => name.startsWith(plain) : (name) => name === plain;
  }
  const tokens = tokenize(pattern, fold);
  // Any name that fits holds the first plain characters, and few names do.
  const [, required] = /^[*?]*([^*?[\\]*)/.exec(fold(pattern))!;
  return (name) => tokens !== undefined && name.includes(required) && fits(tokens, name);
}

/** A test of a path's names. A segment that is `**` spans folders. */
export function compilePath(segments: readonly string[], ignoreCase = false): (names: readonly string[]) => boolean {
  const tokens = segments.map((segment): Token => isGlobstar(segment) ? ANY : compileName(segment, ignoreCase));
  return (names) => fits(tokens, names);
}

/** An escaped slash parts segments too, but one inside `[...]` does not. */
export function splitAtSlashes(pattern: string): string[] {
  const segments: string[] = [];
  let start = 0;
  for (let at = 0; at < pattern.length; at++) {
    const end = at;
    if (pattern[at] === "[") at = readSet(pattern, at + 1, String)?.end ?? pattern.length;
    else if (pattern[at] === "\\") at++;
    if (pattern[at] !== "/") continue;
    segments.push(pattern.slice(start, end));
    start = at + 1;
  }
  return [...segments, pattern.slice(start)];
}

export function isGlobstar(segment: string): boolean {
  return /^\*\*+$/.test(segment);
}

/** After a mismatch it backtracks only to the latest ANY, which can take whatever an earlier one could. */
function fits(tests: readonly Token[], items: ArrayLike<string>): boolean {
  let [test, item, lastAny, resumeAt] = [0, 0, -1, 0];
  while (item < items.length) {
    const current = tests[test];
    if (current === ANY) {
      lastAny = test++;
      resumeAt = item;
    } else if (current?.(items[item])) {
      test++;
      item++;
    } else if (lastAny >= 0) {
      test = lastAny + 1;
      item = ++resumeAt;
    } else return false;
  }
  while (tests[test] === ANY) test++;
  return test === tests.length;
}

function tokenize(pattern: string, fold: Fold): Token[] | undefined {
  const tokens: Token[] = [];
  for (let at = 0; at < pattern.length; at++) {
    if (pattern[at] === "*") tokens.push(ANY);
    else if (pattern[at] === "?") tokens.push(() => true);
    else if (pattern[at] === "[") {
      const set = readSet(pattern, at + 1, fold);
      if (!set) return undefined;
      tokens.push(set.test);
      at = set.end;
    } else {
      if (pattern[at] === "\\") at++;
      const wanted = fold(pattern.charAt(at));
      tokens.push((character) => character === wanted);
    }
  }
  return tokens;
}

/** Reads from just after a `[` to its `]`, which is at `end`. */
function readSet(
  pattern: string,
  start: number,
  fold: Fold,
): { test: (character: string) => boolean; end: number } | undefined {
  const negated = pattern[start] === "!" || pattern[start] === "^";
  const first = negated ? start + 1 : start;
  const members: ((character: string) => boolean)[] = [];
  let at = first;
  const next = (): string => {
    if (pattern[at] === "\\") at++;
    return pattern.charAt(at++);
  };
  while (at === first || pattern[at] !== "]") {
    if (at >= pattern.length) return undefined;
    const named = pattern[at] === "[" ? /^\[:([^\]]*):\]/.exec(pattern.slice(at, at + LONGEST_CLASS)) : null;
    if (named) {
      if (!Object.hasOwn(CLASSES, named[1])) return undefined;
      members.push((character) => CLASSES[named[1]].test(character));
      at += named[0].length;
      continue;
    }
    const low = next();
    const isRange = pattern[at] === "-" && pattern[at + 1] !== "]";
    if (isRange) at++;
    const high = isRange ? next() : low;
    members.push((character) => character === fold(low) || (character >= low && character <= high));
  }
  const has = (character: string): boolean => {
    const cases = [character, character.toLowerCase()].filter((other) => fold(other) === character);
    return members.some((member) => cases.some(member));
  };
  // Cached, so that a huge set costs its length once for each character, and not at every step.
  const known: Record<string, boolean> = {};
  return { test: (character) => known[character] ??= has(character) !== negated, end: at };
}
