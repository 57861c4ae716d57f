export interface Tally {
  calls: number;
  errors: number;
  totalMs: number;
  maxMs: number;
}

/** What `server_info` keeps between calls: the statistics of each tool, and the text that it holds. */
export class CoreMemory {
  readonly started: number = performance.now();
  readonly tallies: Map<string, Tally> = new Map();
  artifact?: string;

  count(tool: string, ms: number, failed: boolean): void {
    const { calls = 0, errors = 0, totalMs = 0, maxMs = 0 } = this.tallies.get(tool) ?? {};
    this.tallies.set(tool, {
      calls: calls + 1,
      errors: errors + Number(failed),
      totalMs: totalMs + ms,
      maxMs: Math.max(maxMs, ms),
    });
  }
}
