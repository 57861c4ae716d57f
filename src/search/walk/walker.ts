// The one walk of a tree, for every tool that lists or searches. Links are never followed.
import { ToolError } from "../../base/errors.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { list, readBytes, stat } from "../../disk/reading.ts";
import { pathsOf } from "../../policy/paths.ts";
import type { Policy } from "../../policy/policy.ts";
import type { Globs } from "../../text/glob/glob.ts";
import type { Job } from "../../threads/job.ts";
import { IgnoreRules } from "./ignore_rules.ts";
import { type Folder, inPathOrder, Listed } from "./listed.ts";

export const WALK_MS = 25_000;
/** Weakest first. */
const IGNORE_FILES = [".gitignore", ".ignore", ".cursorignore", ".fsultraignore"];
/** Weaker than any ignore file, so `!node_modules` in one brings that folder back. */
const DEFAULT_IGNORES = new TextEncoder().encode("node_modules/\n__pycache__/\n.venv/\n");
const LARGEST_IGNORE_FILE = 1024 * 1024;
/** A batch starts small, for a page that fills at once, and grows, to spread the cost of a time limit or of ripgrep. */
const BATCH = { first: 64, largest: 4096 };

export interface WalkOptions {
  /** "obey" also skips the default folders. Only "show everything" enters `.git`. */
  ignoring: "obey" | "skip only .git" | "show everything";
  exclude?: Globs;
  /** In the terms of `performance.now`. No folder is opened after it. Default: `WALK_MS` from now. */
  deadline?: number;
}

export type Unlisted = "protected" | "unreadable" | "out of time";

/** What a walk passed over. */
export interface Passed {
  ignoredFolders: number;
  /** The links that `batches` met, as results name them. */
  links: string[];
  /** Folders that were seen but not entered, as results name them. */
  unlisted: Record<Unlisted, string[]>;
}

/** A folder that a walk is in. */
interface Listing {
  folder: Folder;
  entries: Listed[];
  next: number;
  /** The folders met in it that were not walked whole. */
  unfinished: number;
}

export class Walker {
  readonly passed: Passed = {
    ignoredFolders: 0,
    links: [],
    unlisted: { protected: [], unreadable: [], "out of time": [] },
  };
  readonly deadline: number;

  constructor(private readonly policy: Policy, private readonly job: Job, private readonly options: WalkOptions) {
    this.deadline = options.deadline ?? performance.now() + WALK_MS;
  }

  get isOutOfTime(): boolean {
    return performance.now() > this.deadline;
  }

  /** Call it between entries when the job is overdue. It lets other calls run, and is false once time has run out. */
  async goesOn({ folder }: Listed): Promise<boolean> {
    await this.job.yieldIfDue();
    if (!this.isOutOfTime) return true;
    // A caller is behind the walk, so where it stops comes first.
    const late = this.passed.unlisted["out of time"];
    if (!late.includes(folder.path.shown)) late.unshift(folder.path.shown);
    return false;
  }

  /**
   * Every entry below `top`, in the order of their paths. Folders come already admitted. Other entries do not, so that
   * a caller can try a cheaper test first. `joinsFiles` lets one entry stand for several files, where nothing is
   * skipped or excluded.
   */
  async *batches(
    top: AllowedPath,
    { skips, joinsFiles }: { skips?: (entry: Listed) => boolean; joinsFiles?: boolean } = {},
  ): AsyncGenerator<Listed[]> {
    const first = this.#attempt(
      top,
      () => this.#list(this.#topFolder(top, joinsFiles && !skips && !this.options.exclude)),
    );
    const open = typeof first === "string" ? [] : [first];
    let batch: Listed[] = [];
    for (let size = BATCH.first, count = 0; open.length > 0;) {
      const listing = open[open.length - 1];
      const entry = listing.entries[listing.next++];
      if (!entry) {
        open.pop();
        listing.folder.isWhole = listing.folder.joinsFiles && listing.unfinished === 0;
        if (listing.folder.isWhole && open.length > 0) open[open.length - 1].unfinished--;
      }
      if (!entry || skips?.(entry)) continue;
      if (entry.isFolder || entry.kind === "link") {
        if (entry.isFolder) listing.unfinished++;
        if (this.job.overdue && !await this.goesOn(entry)) break;
        const path = this.admit(entry);
        if (!path) continue;
        const inner = entry.isFolder ? this.#enter(entry, path) : void this.passed.links.push(path.shown);
        if (inner === "out of time") break;
        if (typeof inner === "object") open.push(inner);
      }
      batch.push(entry);
      if ((count += entry.count) < size) continue;
      yield batch;
      if (!await this.goesOn(entry)) return;
      [batch, count, size] = [[], 0, Math.min(size * 2, BATCH.largest)];
    }
    if (batch.length > 0) yield batch;
  }

  /** The entries of the folder that a caller named. Its parents' rules hold in it, unless they ignore it altogether. */
  top(path: AllowedPath): Listed[] {
    return this.#list(this.#topFolder(path)).entries;
  }

  #topFolder(path: AllowedPath, joinsFiles = false): Folder {
    const { policy } = this;
    const lineage = [path];
    for (let above = policy.parent(path); above; above = policy.parent(above)) lineage.unshift(above);
    const none = IgnoreRules.none(policy.volumes.ignoresCase(path.real) ?? false);
    const defaults = this.options.ignoring === "obey" ? none.with(DEFAULT_IGNORES, 0) : none;
    const names: string[] = [];
    let rules = defaults;
    for (const [depth, inner] of lineage.slice(1).entries()) {
      const name = pathsOf(policy.machine).basename(inner.real);
      rules = this.#rulesIn(lineage[depth], depth, rules, () => true);
      if (rules.ignores(names, name, true)) rules = defaults;
      names.push(rules.spell(name));
    }
    return { path, prefix: "", names, rules, joinsFiles };
  }

  /** The entry for a file that a caller named. */
  named(path: AllowedPath): Listed {
    const name = pathsOf(this.policy.machine).basename(path.real);
    const folder = { path: this.policy.parent(path) ?? path, prefix: "", names: [], rules: IgnoreRules.none(false) };
    return new Listed(folder, name, "file", path);
  }

  /** The entries of an admitted folder, or why there are none to give. */
  enter(entry: Listed, path: AllowedPath): Listed[] | Unlisted {
    const inner = this.#enter(entry, path);
    return typeof inner === "string" ? inner : inner.entries;
  }

  #enter({ folder: parent, name, relative }: Listed, path: AllowedPath): Listing | Unlisted {
    const { names, rules, joinsFiles } = parent;
    const inner = { path, prefix: `${relative}/`, names: [...names, rules.spell(name)], rules, joinsFiles, parent };
    return this.#attempt(path, () => this.#list(inner));
  }

  /** The entry's path, unless it is ignored or hidden. It may still be protected: ask the policy before reading it. */
  admit({ folder, name, isFolder, named }: Listed): AllowedPath | undefined {
    if (named) return named;
    if (name === ".git" && this.options.ignoring !== "show everything") return undefined;
    const isIgnored = folder.rules.ignores(folder.names, name, isFolder);
    if (isIgnored && !isFolder) return undefined;
    const path = this.policy.child(folder.path, name, isFolder);
    if (!this.policy.permits(path, "list")) return undefined;
    if (isIgnored) this.passed.ignoredFolders++;
    return isIgnored ? undefined : path;
  }

  #attempt(folder: AllowedPath, read: () => Listing): Listing | Unlisted {
    if (!this.policy.permits(folder, "read")) return this.#pass(folder, "protected");
    if (this.isOutOfTime) return this.#pass(folder, "out of time");
    try {
      return read();
    } catch (error) {
      if (error instanceof ToolError) throw error;
      return this.#pass(folder, "unreadable");
    }
  }

  #pass(folder: AllowedPath, why: Unlisted): Unlisted {
    this.passed.unlisted[why].push(folder.shown);
    return why;
  }

  #list(folder: Folder): Listing {
    const { entries, dotted } = inPathOrder(folder, list(folder.path));
    if (dotted.length > 0) {
      folder.rules = this.#rulesIn(folder.path, folder.names.length, folder.rules, (name) => dotted.includes(name));
    }
    const excluded = this.options.exclude && new Set(this.options.exclude.select(entries));
    return {
      folder,
      entries: excluded ? entries.filter((entry) => !excluded.has(entry)) : entries,
      next: 0,
      unfinished: 0,
    };
  }

  #rulesIn(folder: AllowedPath, depth: number, above: IgnoreRules, mayHold: (name: string) => boolean): IgnoreRules {
    if (this.options.ignoring !== "obey") return above;
    const files = [[".git", "info", "exclude"], ...IGNORE_FILES.map((name) => [name])].filter(([name]) =>
      mayHold(name)
    );
    return files.reduce((rules, names) => {
      const bytes = this.#readIgnoreFile(folder, names);
      return bytes ? rules.with(bytes, depth) : rules;
    }, above);
  }

  /** As in git, a link is not an ignore file. Nor is a pipe, or a file that the rules keep from being read. */
  #readIgnoreFile(folder: AllowedPath, names: string[]): Uint8Array | undefined {
    try {
      let path = folder;
      for (const [index, name] of names.entries()) {
        const isFolder = index < names.length - 1;
        path = this.policy.child(path, name, isFolder);
        if (!this.policy.permits(path, "read") || stat(path)?.kind !== (isFolder ? "dir" : "file")) return undefined;
      }
      return readBytes(path, 0, LARGEST_IGNORE_FILE);
    } catch {
      return undefined;
    }
  }
}
