// Makes an edit far into a long line show in a diff whose lines are clipped.

/** A longer run of changed lines is paired only in its first part. */
const LONGEST_RUN = 400;

/** Drops the shared start of a removed line and its added line, if clipping them to `width` would hide the edit. */
function focusPair(run: string[], removed: number, added: number, width: number): void {
  const [old, now] = [run[removed], run[added]];
  if (Math.max(old.length, now.length) <= width) return;
  let differsAt = 1;
  while (differsAt < old.length && old[differsAt] === now[differsAt]) differsAt++;
  if (differsAt <= width / 2) return;
  const from = differsAt - Math.floor(width / 4);
  for (const at of [removed, added]) run[at] = `${run[at][0]}…${run[at].slice(from).toWellFormed()}`;
}

function focusRun(run: string[], width: number): string[] {
  const [removed, added] = ["-", "+"].map((mark) => run.flatMap((line, at) => line.startsWith(mark) ? [at] : []));
  for (let pair = 0; pair < Math.min(removed.length, added.length); pair++) {
    focusPair(run, removed[pair], added[pair], width);
  }
  return run;
}

/** The lines of a diff, with each long changed line starting shortly before its edit. */
export function* focusedOnEdits(lines: Iterable<string>, width: number): Generator<string> {
  let run: string[] = [];
  for (const line of lines) {
    const belongs = /^[-+\\]/.test(line);
    if (belongs) run.push(line);
    if (belongs && run.length < LONGEST_RUN) continue;
    yield* focusRun(run, width);
    run = [];
    if (!belongs) yield line;
  }
  yield* focusRun(run, width);
}
