// Which entries a tool that works on many files is to look at.
import { LIMITS } from "../../base/limits.ts";
import { andMore, counted } from "../../base/wording.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { notAFile } from "../../disk/reading.ts";
import { pathsOf } from "../../policy/paths.ts";
import type { Policy } from "../../policy/policy.ts";
import { clipChars } from "../../text/clip.ts";
import type { Globs } from "../../text/glob/glob.ts";
import type { Job } from "../../threads/job.ts";
import type { WalkEntry } from "./entry.ts";
import { compileExclude, compileFileTypes } from "./filters.ts";
import { Walker } from "./walker.ts";

const NAMED_IN_A_NOTE = 3;
const LONGEST_NOTED_PATH = 80;

export interface Filters {
  /** Globs or suffixes. An item may hold several, between commas. */
  fileTypes?: readonly string[];
  exclude?: readonly string[];
  noIgnore?: boolean;
  /** As for a `Walker`. */
  deadline?: number;
}

interface Top {
  path: AllowedPath;
  isFolder: boolean;
  /** Sorts as a walk does. A folder's ends in a slash. */
  key: string;
}

export class Selection {
  readonly #tallies: { test: (name: string) => unknown; paths: string[] }[] = [];

  private constructor(
    readonly walker: Walker,
    readonly filters: Filters,
    private readonly tops: readonly Top[],
    private readonly fileTypes: Globs | undefined,
    private readonly keyOf: (real: string, isFolder: boolean) => string,
  ) {}

  /** Each top is a folder to walk, or a file that is taken whatever would ignore or filter it. */
  static of(tops: readonly AllowedPath[], filters: Filters, policy: Policy, job: Job): Selection {
    const { sep } = pathsOf(policy.machine);
    const keyOf = (real: string, isFolder: boolean): string =>
      real.replaceAll(sep, "/") + (isFolder && !real.endsWith(sep) ? "/" : "");
    const sorted = [...new Map(tops.map((path) => [path.real, path])).values()].map((path): Top => {
      const { kind } = policy.existing(path);
      if (kind !== "file" && kind !== "dir") throw notAFile(path, kind);
      return { path, isFolder: kind === "dir", key: keyOf(path.real, kind === "dir") };
    }).sort((a, b) => a.key < b.key ? -1 : 1);
    const only = sorted.length === 1 ? sorted[0].path : undefined;
    const walker = new Walker(policy, job, {
      ignoring: filters.noIgnore ? "skip only .git" : "obey",
      exclude: compileExclude(filters.exclude, only),
      deadline: filters.deadline,
    });
    return new Selection(walker, filters, sorted, compileFileTypes(filters.fileTypes, only), keyOf);
  }

  /** The tops that are folders. */
  get folders(): AllowedPath[] {
    return this.tops.filter(({ isFolder }) => isFolder).map(({ path }) => path);
  }

  /** The regular files, each once, in the order of their paths. Pass each to `walker.admit` before using it. */
  async *files(): AsyncGenerator<WalkEntry[]> {
    for await (const batch of this.entries()) {
      const files = batch.filter((entry) => entry.kind === "file" && this.walker.isOpenable(entry));
      for (const { test, paths } of this.#tallies) {
        paths.push(...files.filter(({ name }) => test(name)).flatMap((entry) => this.walker.admit(entry)?.shown ?? []));
      }
      yield files;
    }
  }

  /** A list that fills with the paths whose names pass `test` as `files` runs, even those that a prefilter then drops. */
  tally(test: (name: string) => unknown): readonly string[] {
    const paths: string[] = [];
    this.#tallies.push({ test, paths });
    return paths;
  }

  /** Like `files`, with folders, links and the rest. No folder is of a file type. */
  async *entries(): AsyncGenerator<WalkEntry[]> {
    for (const pending = this.tops.toReversed(); pending.length > 0;) yield* this.#next(pending);
  }

  /** Walks the last of `pending`. Tops inside it get walks of their own, since its ignore files may leave them out. */
  async *#next(pending: Top[]): AsyncGenerator<WalkEntry[]> {
    const top = pending.pop()!;
    if (!top.isFolder) return yield [this.walker.named(top.path)];
    const isInside = (other?: Top): boolean => other?.key.startsWith(top.key) ?? false;
    const apart = new Set(pending.filter(isInside).map(({ key }) => key));
    const keyOf = ({ relative, isFolder }: WalkEntry): string => this.keyOf(top.key + relative, isFolder);
    const leavesOut = apart.size > 0 ? (entry: WalkEntry): boolean => apart.has(keyOf(entry)) : undefined;
    for await (let batch of this.walker.batches(top.path, leavesOut)) {
      if (this.fileTypes) {
        batch = (await this.fileTypes.select(batch, this.walker.job)).filter(({ isFolder }) => !isFolder);
      }
      while (isInside(pending.at(-1))) {
        const after = batch.findIndex((entry) => keyOf(entry) > pending.at(-1)!.key);
        if (after < 0) break;
        yield batch.splice(0, after);
        yield* this.#next(pending);
      }
      yield batch;
    }
  }
}

/**
 * Sentences that say what a walk has skipped so far. They name and count only what a listing would show. `stoppedAt` is
 * the file at which reading ran out of time. The walk runs ahead of reading, so its own last folder is then left out.
 */
export function skippedNotes(
  { skipped: { ignoredFolders, ignoredFiles, misnamed, links, folders } }: Walker,
  stoppedAt?: AllowedPath,
  { takesNoIgnore = true } = {},
): string[] {
  const ignored = Object.entries({ "ignored folder": ignoredFolders, "ignored file": ignoredFiles })
    .flatMap(([noun, count]) => count > 0 ? [counted(count, noun)] : []).join(" and ");
  return [
    ...stoppedAt
      ? [`Stopped after ${LIMITS.walkTime.text}, at ${stoppedAt.shown}. Narrow path or file_types for the rest.`]
      : listing("Out of time; narrow path for the rest. Stopped in", folders["out of time"]),
    ...listing("Unreadable folders", folders.unreadable),
    ...listing("Protected folders, not entered", folders.protected),
    ...listing("Links, not followed", links),
    ...listing("Not read, since their names are not UTF-8", misnamed),
    ...ignored ? [`Skipped ${ignored}${takesNoIgnore ? " (see no_ignore)" : ""}.`] : [],
  ];
}

function listing(label: string, paths: readonly string[]): string[] {
  const named = paths.slice(0, NAMED_IN_A_NOTE).map((path) =>
    JSON.stringify(path.length > LONGEST_NOTED_PATH ? `${clipChars(path, LONGEST_NOTED_PATH)}…` : path)
  );
  return named.length > 0 ? [`${label}: ${andMore(named, paths.length)}.`] : [];
}
