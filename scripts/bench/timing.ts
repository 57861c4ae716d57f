/** Does the work once, checks the answer, and resolves to the milliseconds of the work alone. */
export type Trial = () => Promise<number>;

export function trial<Answer>(work: () => Promise<Answer>, check: (answer: Answer) => void | Promise<void>): Trial {
  return async () => {
    const start = performance.now();
    const answer = await work();
    const elapsed = performance.now() - start;
    await check(answer);
    return elapsed;
  };
}

/** Runs two trials in alternating order, and gives their medians. A tenth as many warm-up rounds come first. */
export async function interleave(rounds: number, ours: Trial, base: Trial): Promise<{ ours: number; base: number }> {
  const sides = [ours, base].map((run) => ({ run, times: [] as number[] }));
  for (let round = -Math.ceil(rounds / 10); round < rounds; round++) {
    for (const { run, times } of round % 2 === 0 ? sides : sides.toReversed()) {
      const elapsed = await run();
      if (round >= 0) times.push(elapsed);
    }
  }
  return { ours: median(sides[0].times), base: median(sides[1].times) };
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
