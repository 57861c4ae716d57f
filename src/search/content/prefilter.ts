import { basename, dirname } from "node:path";
import type { BrokerService } from "../../threads/broker_messages.ts";
import type { Folder, Listed } from "../walk/listed.ts";
import type { Query } from "./query.ts";

export type Finder = Pick<BrokerService, "candidateFiles">;

/** So many files are read in less time than ripgrep takes to start and answer. */
export const FILES_WITHOUT_RIPGREP = 400;
/** The files for each run start few, for a page that fills early, and grow, to keep process starts few. */
const GROUP = { growth: 4, largest: 20_000 };
/** Ripgrep uses every core by itself. The second run fills the gap while one ends and the next starts. */
const MOST_RUNNING = 2;
/** A shorter literal is in nearly every file. */
const SHORTEST_LITERAL = 3;
const WAIT_MS = 100;
const NOTHING: ReadonlySet<string> = new Set();

interface Run {
  files: Listed[];
  done: Promise<void>;
  isDone: boolean;
}

/** Drops the files that ripgrep rules out and keeps the order. Ripgrep works on one group while the next is walked. */
export class Shortlist {
  /** Whether there are too many files to judge them all. It is settled before any file is given back. */
  isLarge = false;
  readonly #runs: Run[] = [];
  readonly #asked = new Set<Folder>();
  /** The folders in which, at any depth, ripgrep has been asked to look. */
  readonly #begun = new Set<Folder>();
  /** The names that ripgrep gave, for each folder that it has answered for. */
  readonly #found = new Map<Folder, ReadonlySet<string>>();
  #waiting: Listed[] = [];
  #waitingCount = 0;
  #groupSize = FILES_WITHOUT_RIPGREP;
  #isUseful: boolean;

  /** `mayWait` is asked now and then while ripgrep runs. When it says no, the files are passed on unfiltered. */
  constructor(
    private readonly pattern: Query,
    private readonly finder: Finder,
    private readonly mayWait: () => Promise<boolean>,
  ) {
    this.#isUseful = pattern.literals?.every(({ length }) => length >= SHORTEST_LITERAL) ?? false;
  }

  /** Takes more files, joined or not, and gives what is left of the groups that are ready. */
  async *add(files: readonly Listed[]): AsyncGenerator<Listed[]> {
    for (const file of files) {
      this.#waiting.push(file);
      this.#waitingCount += file.count;
    }
    if (this.#waitingCount > this.#groupSize) {
      this.isLarge = true;
      if (this.#runs.length >= MOST_RUNNING) yield await this.#next();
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
    [this.#waiting, this.#waitingCount] = [[], 0];
    if (this.#isUseful) this.#groupSize = Math.min(this.#groupSize * GROUP.growth, GROUP.largest);
    else this.#groupSize = FILES_WITHOUT_RIPGREP;
    const all = this.#isUseful && this.isLarge ? new Set(files.map(({ folder }) => folder)) : [];
    const folders = [...all].filter((folder) => !this.#asked.has(folder));
    const run = { files, done: Promise.resolve(), isDone: folders.length === 0 };
    if (!run.isDone) run.done = this.#ask(folders).then(() => void (run.isDone = true));
    this.#runs.push(run);
  }

  async #ask(folders: Folder[]): Promise<void> {
    const { literals, matcher: { regex: { ignoreCase } } } = this.pattern;
    const request = { ...this.#cover(folders), literals: literals!, ignoreCase };
    const found = await this.finder.candidateFiles(request).catch(() => undefined);
    if (!found) return void (this.#isUseful = false);
    const byFolder = Map.groupBy(found, (path) => dirname(path));
    for (const folder of folders) {
      const paths = byFolder.get(folder.path.real);
      this.#found.set(folder, paths ? new Set(paths.map((path) => basename(path))) : NOTHING);
    }
  }

  /** A tree that the walk passed whole is named by its top, which spares the broker a check of each folder in it. */
  #cover(folders: Folder[]): { folders: string[]; trees: string[] } {
    const isFreshTree = (folder?: Folder): boolean => folder?.isWhole === true && !this.#begun.has(folder);
    const [flat, trees] = [new Set<Folder>(), new Set<Folder>()];
    for (let folder of folders) {
      this.#asked.add(folder);
      while (isFreshTree(folder.parent)) folder = folder.parent!;
      (isFreshTree(folder) ? trees : flat).add(folder);
    }
    for (const named of [...flat, ...trees]) {
      for (let folder: Folder | undefined = named; folder; folder = folder.parent) this.#begun.add(folder);
    }
    const paths = (some: Set<Folder>): string[] => [...new Set(Array.from(some, ({ path }) => path.real))];
    return { folders: paths(flat), trees: paths(trees) };
  }

  async #next(): Promise<Listed[]> {
    const run = this.#runs.shift()!;
    while (!run.isDone && await this.mayWait()) {
      const { promise: pause, resolve } = Promise.withResolvers<void>();
      const timer = setTimeout(resolve, WAIT_MS);
      await Promise.race([run.done, pause]);
      clearTimeout(timer);
    }
    return run.files.flatMap((file) => {
      const names = this.#found.get(file.folder);
      return names === NOTHING ? [] : file.spread().filter(({ name }) => names?.has(name) ?? true);
    });
  }
}
