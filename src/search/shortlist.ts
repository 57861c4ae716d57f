import { basename, dirname } from "node:path";
import type { BrokerService } from "../messages.ts";
import type { Pattern } from "./pattern.ts";
import type { Listed } from "./walker.ts";

export type Finder = Pick<BrokerService, "candidateFiles">;

/** Files for each run. It starts small, for a page that fills early, and grows, to keep process starts few. */
const GROUP = { first: 512, largest: 16384 };
/** Ripgrep uses every core by itself. A second run only fills the gaps, and would be wasted on an early page. */
const MOST_RUNNING = { whileGrowing: 1, later: 2 };
/** A shorter literal is in nearly every file. */
const SHORTEST_LITERAL = 3;
const WAIT_MS = 100;

interface Run {
  files: Listed[];
  done: Promise<void>;
  isDone: boolean;
}

/** Drops the files that ripgrep rules out and keeps the order. Ripgrep works on one group while the next is walked. */
export class Shortlist {
  readonly #runs: Run[] = [];
  readonly #asked = new Set<string>();
  /** The names that ripgrep gave, for each folder that it has answered for. */
  readonly #found = new Map<string, Set<string>>();
  #waiting: Listed[] = [];
  #groupSize = GROUP.first;
  #isUseful: boolean;

  /** `mayWait` is asked now and then while ripgrep runs. When it says no, the files are passed on unfiltered. */
  constructor(
    private readonly pattern: Pattern,
    private readonly finder: Finder,
    private readonly mayWait: () => Promise<boolean>,
  ) {
    this.#isUseful = pattern.literals?.every(({ length }) => length >= SHORTEST_LITERAL) ?? false;
  }

  /** Takes more files, and gives what is left of the groups that are ready. */
  async *add(files: readonly Listed[]): AsyncGenerator<Listed[]> {
    this.#waiting = this.#waiting.concat(files);
    if (!this.#isUseful || this.#waiting.length >= this.#groupSize) {
      const most = this.#groupSize < GROUP.largest ? MOST_RUNNING.whileGrowing : MOST_RUNNING.later;
      if (this.#runs.length >= most) yield await this.#next();
      this.#start();
    }
    while (this.#runs[0]?.isDone) yield await this.#next();
  }

  async *finish(): AsyncGenerator<Listed[]> {
    this.#start();
    while (this.#runs.length > 0) yield await this.#next();
  }

  #start(): void {
    const files = this.#waiting;
    this.#waiting = [];
    this.#groupSize = Math.min(this.#groupSize * 2, GROUP.largest);
    const all = this.#isUseful ? new Set(files.map(({ folder }) => folder.path.real)) : [];
    const folders = [...all].filter((folder) => !this.#asked.has(folder));
    const run = { files, done: Promise.resolve(), isDone: folders.length === 0 };
    if (!run.isDone) run.done = this.#ask(folders).then(() => void (run.isDone = true));
    this.#runs.push(run);
  }

  async #ask(folders: string[]): Promise<void> {
    for (const folder of folders) this.#asked.add(folder);
    const { literals, regex: { ignoreCase } } = this.pattern;
    const found = await this.finder.candidateFiles({ folders, literals: literals!, ignoreCase }).catch(() => undefined);
    if (!found) return void (this.#isUseful = false);
    for (const folder of folders) this.#found.set(folder, new Set());
    for (const path of found) this.#found.get(dirname(path))?.add(basename(path));
  }

  async #next(): Promise<Listed[]> {
    const run = this.#runs.shift()!;
    while (!run.isDone && await this.mayWait()) {
      const { promise: pause, resolve } = Promise.withResolvers<void>();
      const timer = setTimeout(resolve, WAIT_MS);
      await Promise.race([run.done, pause]);
      clearTimeout(timer);
    }
    return run.files.filter(({ folder, name }) => this.#found.get(folder.path.real)?.has(name) ?? true);
  }
}
