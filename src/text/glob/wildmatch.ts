// Git's pattern language. The `ignore` package costs 30 µs a path, which is ten times a walk's budget, and its regexes
// can backtrack without bound on a file that the agent may have written. Nothing here is worse than quadratic.

/** One test for each character, or ANY for `*`. */
type Token = typeof ANY | ((character: string) => boolean);
type Segment = typeof ANY | ((name: string) => boolean);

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
export function compileName(pattern: string): (name: string) => boolean {
  const [, before, plain, after] = /^(\*?)([^*?[\\]*)(\*?)$/.exec(pattern) ?? [];
  if (plain !== undefined) {
    if (before) return after ? (name) => name.includes(plain) : (name) => name.endsWith(plain);
    return after ? (name) => name.startsWith(plain) : (name) => name === plain;
  }
  const tokens = tokenize(pattern);
  // Any name that fits holds the first plain characters, and few names do.
  const [, required] = /^[*?]*([^*?[\\]*)/.exec(pattern)!;
  return (name) => tokens !== undefined && name.includes(required) && fits(tokens, name);
}

/** A test of a path's names, in which `**` as a whole segment spans folders. */
export function compilePath(pattern: string): (names: readonly string[]) => boolean {
  const segments = pattern.split(/\\?\//).map((part): Segment => /^\*\*+$/.test(part) ? ANY : compileName(part));
  // At the end, `**` means what is inside a folder, and not the folder.
  if (segments.at(-1) === ANY) segments.push(() => true);
  return (names) => fits(segments, names);
}

/** Going back to the latest ANY is enough, because it can take whatever an earlier one could. */
function fits(tests: readonly Token[], items: ArrayLike<string>): boolean {
  let [test, item, lastAny, resumeAt] = [0, 0, -1, 0];
  while (item < items.length) {
    const current = tests[test];
    if (current === ANY) [lastAny, resumeAt] = [test++, item];
    else if (current?.(items[item])) [test, item] = [test + 1, item + 1];
    else if (lastAny < 0) return false;
    else [test, item] = [lastAny + 1, ++resumeAt];
  }
  while (tests[test] === ANY) test++;
  return test === tests.length;
}

function tokenize(pattern: string): Token[] | undefined {
  const tokens: Token[] = [];
  for (let at = 0; at < pattern.length; at++) {
    if (pattern[at] === "*") tokens.push(ANY);
    else if (pattern[at] === "?") tokens.push(() => true);
    else if (pattern[at] === "[") {
      const set = readSet(pattern, at + 1);
      if (!set) return undefined;
      tokens.push(set.test);
      at = set.end;
    } else {
      const wanted = pattern[at] === "\\" ? pattern[++at] : pattern[at];
      tokens.push((character) => character === wanted);
    }
  }
  return tokens;
}

/** Reads from just after a `[` to its `]`, which is at `end`. */
function readSet(pattern: string, start: number): { test: (character: string) => boolean; end: number } | undefined {
  const negated = pattern[start] === "!" || pattern[start] === "^";
  const first = negated ? start + 1 : start;
  const members: ((character: string) => boolean)[] = [];
  let at = first;
  const next = (): string => pattern[at] === "\\" ? pattern[(at += 2) - 1] : pattern[at++];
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
    const isRange = pattern[at] === "-" && pattern[at + 1] !== "]" && ++at < pattern.length;
    const high = isRange ? next() : low;
    members.push((character) => character === low || (character >= low && character <= high));
  }
  // Remembered, so that a huge set costs its length once for each character, and not at every step.
  const known: Record<string, boolean> = {};
  return { test: (character) => known[character] ??= members.some((member) => member(character)) !== negated, end: at };
}
