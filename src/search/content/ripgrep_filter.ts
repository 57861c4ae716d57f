// A source of candidates that asks ripgrep which of the walked files hold a literal.
import { basename, dirname } from "node:path";
import { isNamedAsBinaryDocument } from "../../files/documents/formats.ts";
import type { BrokerService } from "../../threads/broker_messages.ts";
import type { Folder, WalkEntry } from "../walk/entry.ts";
import type { Query } from "./query.ts";
import { SHORTEST_LITERAL, worth } from "./required_literals.ts";

export type Ripgrep = Pick<BrokerService, "candidateFiles">;

/** Batches of files in the order of their paths. It may give files that do not match, but leaves out none that does. */
export type CandidateSource = AsyncIterable<WalkEntry[]>;

/** Groups start small, for a page that fills early, and grow, to keep process starts few. */
const GROUP = { first: 400, growth: 4, largest: 20_000 };
/** Ripgrep uses every core by itself. The second run fills the gap while one ends and the next starts. */
const MOST_RUNNING = 2;
const WAIT_MS = 100;

interface Run {
  files: WalkEntry[];
  done: Promise<void>;
  isDone: boolean;
}

/** Drops the files that ripgrep rules out. Ripgrep works on one group while the next is walked. */
export class RipgrepFilter implements CandidateSource {
  /** The names that ripgrep gave for each folder that it was asked about. Undefined until it has answered. */
  readonly #found = new Map<Folder, ReadonlySet<string> | undefined>();
  #ripgrepHelps: boolean;

  /** `mayWait` is asked now and then while ripgrep runs. When it says no, the files are passed on unfiltered. */
  constructor(
    private readonly walk: CandidateSource,
    private readonly query: Query,
    private readonly ripgrep: Ripgrep,
    private readonly mayWait: () => Promise<boolean>,
  ) {
    this.#ripgrepHelps = worth(query.literals ?? query.words) >= SHORTEST_LITERAL;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<WalkEntry[]> {
    const runs: Run[] = [];
    let group: WalkEntry[] = [];
    let size = GROUP.first;
    for await (const files of this.walk) {
      group = group.concat(files);
      if (group.length > size || !this.#ripgrepHelps) {
        if (runs.length >= MOST_RUNNING) yield await this.#finish(runs.shift()!);
        runs.push(this.#start(group));
        group = [];
        size = Math.min(size * GROUP.growth, GROUP.largest);
      }
      while (runs[0]?.isDone) yield await this.#finish(runs.shift()!);
    }
    for (const run of [...runs, this.#start(group)]) yield await this.#finish(run);
  }

  #start(files: WalkEntry[]): Run {
    const folders: Folder[] = [];
    for (const { folder } of this.#ripgrepHelps ? files : []) {
      if (this.#found.has(folder)) continue;
      this.#found.set(folder, undefined);
      folders.push(folder);
    }
    const run = { files, done: Promise.resolve(), isDone: folders.length === 0 };
    if (!run.isDone) {
      run.done = this.#ask(folders).then(() => {
        run.isDone = true;
      });
    }
    return run;
  }

  async #ask(folders: Folder[]): Promise<void> {
    const found = await this.ripgrep.candidateFiles({
      folders: [...new Set(folders.map(({ path }) => path.real))],
      literals: this.query.literals ?? this.query.words!,
      ignoreCase: this.query.matcher.regex.ignoreCase,
    }).catch(() => undefined);
    if (!found) {
      this.#ripgrepHelps = false;
      return;
    }
    const byFolder = Map.groupBy(found, (path) => dirname(path));
    for (const folder of folders) {
      this.#found.set(folder, new Set(byFolder.get(folder.path.real)?.map((path) => basename(path))));
    }
  }

  async #finish(run: Run): Promise<WalkEntry[]> {
    while (!run.isDone && await this.mayWait()) {
      const { promise: pause, resolve } = Promise.withResolvers<void>();
      const timer = setTimeout(resolve, WAIT_MS);
      await Promise.race([run.done, pause]);
      clearTimeout(timer);
    }
    return run.files.filter(({ folder, name }) =>
      (this.#found.get(folder)?.has(name) ?? true) || isNamedAsBinaryDocument(name)
    );
  }
}
