// The one walk of a tree, for every tool that lists or searches. Links are never followed.
import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { isOutOfDescriptors } from "../../disk/failure.ts";
import { list, readBytes, stat } from "../../disk/reading.ts";
import { pathsOf } from "../../policy/paths.ts";
import type { Policy } from "../../policy/policy.ts";
import type { Globs } from "../../text/glob/glob.ts";
import type { Job } from "../../threads/job.ts";
import { type Folder, inPathOrder, WalkEntry } from "./entry.ts";
import { IgnoreRules } from "./ignore_rules.ts";

/** Weakest first. */
const IGNORE_FILES = [".gitignore", ".ignore", ".cursorignore", ".fsultraignore"];
/** Weaker than any ignore file, so `!node_modules` in one brings that folder back. */
const DEFAULT_IGNORES = new TextEncoder().encode("node_modules/\n__pycache__/\n.venv/\n");
/** A batch starts small, for a page that fills at once, and grows, to spread the cost of a task. */
const BATCH = { first: 64, largest: 4096 };

export interface WalkOptions {
  /** "obey" also skips the default folders. Only "show everything" enters `.git`. */
  ignoring: "obey" | "skip only .git" | "show everything";
  exclude?: Globs;
  /** In the terms of `performance.now`. No folder is opened after it. Default: `LIMITS.walkTime` from now. */
  deadline?: number;
}

export type Listed = ReturnType<typeof list>;
export type Unlisted = "protected" | "unreadable" | "out of time";

/** The tally of what a walk left out. Paths are as results name them. */
export interface Skipped {
  ignoredFolders: number;
  /** The readable ones that `admit` was asked about. */
  ignoredFiles: number;
  /** Files that cannot be opened, since their names are not UTF-8. */
  misnamed: string[];
  /** The links that `batches` met. */
  links: string[];
  /** Folders that were seen but not entered. */
  folders: Record<Unlisted, string[]>;
}

export class Walker {
  readonly skipped: Skipped = {
    ignoredFolders: 0,
    ignoredFiles: 0,
    misnamed: [],
    links: [],
    folders: { protected: [], unreadable: [], "out of time": [] },
  };
  readonly deadline: number;
  /** The user's own ignore file, which holds in every repository. */
  #globalIgnores?: Uint8Array;
  /** Lists folders in place of the disk, as the index does. The disk is asked where it gives nothing. */
  listing?: (folder: AllowedPath) => Listed | undefined | Promise<Listed>;

  constructor(private readonly policy: Policy, readonly job: Job, private readonly options: WalkOptions) {
    this.deadline = options.deadline ?? performance.now() + LIMITS.walkTime.value;
  }

  get isOutOfTime(): boolean {
    return performance.now() > this.deadline;
  }

  /** Whether a folder that should have been listed was not. */
  get isIncomplete(): boolean {
    return this.skipped.folders.unreadable.length + this.skipped.folders["out of time"].length > 0;
  }

  /** Call it between entries when the job is overdue. It lets other calls run, and is false once time has run out. */
  async hasTimeLeft({ folder }: WalkEntry): Promise<boolean> {
    await this.job.yieldIfDue();
    if (!this.isOutOfTime) return true;
    // A caller is behind the walk, so where it stops comes first.
    const late = this.skipped.folders["out of time"];
    if (!late.includes(folder.path.shown)) late.unshift(folder.path.shown);
    return false;
  }

  /**
   * Every entry below `top`, in the order of their paths. Folders come already admitted. Other entries do not, so that
   * a caller can try a cheaper test first. `leavesOut` drops an entry and all that is in it.
   */
  async *batches(top: AllowedPath, leavesOut?: (entry: WalkEntry) => boolean): AsyncGenerator<WalkEntry[]> {
    const first = await this.#attempt(top, () => this.top(top), { isTop: true });
    const open = typeof first === "string" ? [] : [first.values()];
    let batch: WalkEntry[] = [];
    for (let size = BATCH.first; open.length > 0;) {
      const entry = open[open.length - 1].next().value;
      if (!entry) open.pop();
      if (!entry || leavesOut?.(entry)) continue;
      if (entry.isFolder || entry.kind === "link") {
        if (this.job.overdue && !await this.hasTimeLeft(entry)) break;
        const path = this.admit(entry);
        if (!path) continue;
        if (entry.kind === "link") this.skipped.links.push(path.shown);
        const inner = entry.isFolder ? await this.enter(entry, path) : [];
        if (inner === "out of time") break;
        if (typeof inner === "object") open.push(inner.values());
      }
      batch.push(entry);
      if (batch.length < size) continue;
      yield batch;
      if (!await this.hasTimeLeft(entry)) return;
      batch = [];
      size = Math.min(size * 2, BATCH.largest);
    }
    if (batch.length > 0) yield batch;
  }

  /** The entries of the folder that a caller named. Its parents' rules hold in it, unless they ignore it altogether. */
  async top(path: AllowedPath): Promise<WalkEntry[]> {
    return await this.#list(await this.#topFolder(path));
  }

  async #topFolder(path: AllowedPath): Promise<Folder> {
    const { policy } = this;
    const ancestors = [path];
    for (let above = policy.parent(path); above; above = policy.parent(above)) ancestors.unshift(above);
    const none = IgnoreRules.none(policy.volumes.ignoresCase(path.real) ?? false);
    const defaults = this.options.ignoring === "obey" ? none.with(DEFAULT_IGNORES, 0) : none;
    const names: string[] = [];
    let rules = defaults;
    const descend = (name: string): void => {
      if (rules.ignores(names, name, true)) rules = defaults;
      names.push(rules.spell(name));
    };
    const outer = this.options.ignoring === "obey" ? await policy.outerIgnores(ancestors[0]) : undefined;
    this.#globalIgnores = outer?.global;
    for (const [depth, { files, next }] of outer?.above.entries() ?? []) {
      if (depth === 0) rules = this.#enteringRepository(rules, depth);
      for (const file of files) rules = rules.with(file, depth, { isGits: true });
      descend(next);
    }
    for (const [index, inner] of ancestors.slice(1).entries()) {
      const folder = ancestors[index];
      const holds = (name: string): boolean => name !== ".git" || stat(policy.child(folder, name, true)) !== undefined;
      rules = this.#rulesIn(folder, names.length, rules, holds);
      descend(pathsOf(policy.machine).basename(inner.real));
    }
    return { path, prefix: "", names, rules };
  }

  /** The entry for a file that a caller named. */
  named(path: AllowedPath): WalkEntry {
    const name = pathsOf(this.policy.machine).basename(path.real);
    const folder = { path: this.policy.parent(path) ?? path, prefix: "", names: [], rules: IgnoreRules.none(false) };
    return new WalkEntry(folder, name, "file", path);
  }

  /** The entries of an admitted folder, or why there are none to give. */
  enter({ folder: { names, rules }, name, relative }: WalkEntry, path: AllowedPath): Promise<WalkEntry[] | Unlisted> {
    const inner = { path, prefix: `${relative}/`, names: [...names, rules.spell(name)], rules };
    return this.#attempt(path, () => this.#list(inner));
  }

  /** The entry's path, unless it is ignored or hidden. It may still be protected: ask the policy before reading it. */
  admit({ folder, name, isFolder, named }: WalkEntry): AllowedPath | undefined {
    if (named) return named;
    if (name === ".git" && this.options.ignoring !== "show everything") return undefined;
    const isIgnored = folder.rules.ignores(folder.names, name, isFolder);
    const path = this.policy.child(folder.path, name, isFolder);
    if (!this.policy.permits(path, "list")) return undefined;
    if (isIgnored && isFolder) this.skipped.ignoredFolders++;
    // Ripgrep may have picked the file for its text, so counting a protected one would tell what it holds.
    if (isIgnored && !isFolder && this.policy.permits(path, "read")) this.skipped.ignoredFiles++;
    return isIgnored ? undefined : path;
  }

  /** Whether a file can be opened by the name that it was listed under. One that cannot is counted. */
  isOpenable(entry: WalkEntry): boolean {
    if (!entry.name.includes("\ufffd") || stat(this.policy.child(entry.folder.path, entry.name, false))) return true;
    const path = this.admit(entry);
    if (path) this.skipped.misnamed.push(path.shown);
    return false;
  }

  /** A folder that cannot be read is skipped, unless it is the top: an empty result would pass for "no match". */
  async #attempt(
    folder: AllowedPath,
    read: () => Promise<WalkEntry[]>,
    { isTop = false } = {},
  ): Promise<WalkEntry[] | Unlisted> {
    if (!this.policy.permits(folder, "read")) return this.#skip(folder, "protected");
    if (this.isOutOfTime) return this.#skip(folder, "out of time");
    try {
      return await read();
    } catch (error) {
      if (isTop || error instanceof ToolError || isOutOfDescriptors(error)) throw error;
      return this.#skip(folder, "unreadable");
    }
  }

  #skip(folder: AllowedPath, why: Unlisted): Unlisted {
    this.skipped.folders[why].push(folder.shown);
    return why;
  }

  async #list(folder: Folder): Promise<WalkEntry[]> {
    const found = (this.listing && await this.listing(folder.path)) ?? list(folder.path);
    // The name of every ignore file starts with a dot.
    const dotNames = found.filter(({ name }) => name[0] === ".").map(({ name }) => name);
    if (dotNames.length > 0) {
      folder.rules = this.#rulesIn(folder.path, folder.names.length, folder.rules, (name) => dotNames.includes(name));
    }
    const entries = inPathOrder(folder, found);
    const excluded = this.options.exclude && new Set(await this.options.exclude.select(entries, this.job));
    return excluded ? entries.filter((entry) => !excluded.has(entry)) : entries;
  }

  #rulesIn(folder: AllowedPath, depth: number, above: IgnoreRules, mayHold: (name: string) => boolean): IgnoreRules {
    if (this.options.ignoring !== "obey") return above;
    const files = [[".git", "info", "exclude"], ...IGNORE_FILES.map((name) => [name])].filter(([name]) =>
      mayHold(name)
    );
    return files.reduce((rules, names) => {
      const bytes = this.#readIgnoreFile(folder, names);
      return bytes ? rules.with(bytes, depth, { isGits: names[0].startsWith(".git") }) : rules;
    }, mayHold(".git") ? this.#enteringRepository(above, depth) : above);
  }

  /** At the top of a repository, git's outer files stop and the user's own one starts. */
  #enteringRepository(above: IgnoreRules, depth: number): IgnoreRules {
    const rules = above.withoutGits();
    return this.#globalIgnores ? rules.with(this.#globalIgnores, depth, { isGits: true }) : rules;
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
      return readBytes(path, 0, LIMITS.ignoreFile.value);
    } catch (error) {
      if (isOutOfDescriptors(error)) throw error;
      return undefined;
    }
  }
}
