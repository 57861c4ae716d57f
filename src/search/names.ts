// Finding entries by name.
import type { AllowedPath } from "../disk/allowed_path.ts";
import type { Kind } from "../disk/reading.ts";
import { compileGlobs, GLOB_CHARACTER } from "../text/glob/glob.ts";
import type { Job } from "../threads/job.ts";
import type { WalkEntry } from "./walk/entry.ts";
import { readingsFrom } from "./walk/filters.ts";
import type { Selection } from "./walk/selection.ts";

export interface NameQuery {
  pattern: string;
  /** The pattern is a fragment, whatever characters it holds. */
  literal?: boolean;
  /** For a glob. A fragment always ignores case. */
  ignoreCase?: boolean;
  /** "file" is all but folders. */
  type?: "file" | "dir";
  /** The folder searched, if there is just one. */
  top?: AllowedPath;
  offset: number;
  limit: number;
}

export interface Names {
  page: { path: AllowedPath; type: Kind }[];
  /** Every match, on the page or not. */
  total: number;
  /** The last `progress` reported. */
  steps: number;
}

export function isGlob({ pattern, literal }: Pick<NameQuery, "pattern" | "literal">): boolean {
  return !literal && GLOB_CHARACTER.test(pattern);
}

/** ASCII text in lower case that every matching name holds in some case. Empty if none is known. */
export function requiredInName(query: Pick<NameQuery, "pattern" | "literal">): string {
  const { pattern } = query;
  if (/[^ -~]|\\/.test(pattern)) return "";
  if (!isGlob(query)) return pattern.includes("/") ? "" : pattern.toLowerCase();
  const last = pattern.slice(pattern.lastIndexOf("/") + 1);
  if (last === "." || /[[{]/.test(pattern)) return "";
  return last.toLowerCase().split(/[*?]/).reduce((longest, run) => run.length > longest.length ? run : longest);
}

/** Walks to the end, or until time runs out, so that the total is exact. */
export async function findNames(selection: Selection, query: NameQuery, job: Job): Promise<Names> {
  const { walker } = selection;
  const select = selectorFor(query);
  const names: Names = { page: [], total: 0, steps: 0 };
  const count = (path: AllowedPath, { kind }: WalkEntry): void => {
    if (names.total++ >= query.offset && names.page.length < query.limit) names.page.push({ path, type: kind });
  };
  // Whether `[slug]` is a name or a set is known only at the end, so such a glob's matches are tried again then.
  const held: Map<WalkEntry, AllowedPath>[] | undefined = isGlob(query) && /[[{]/.test(query.pattern) ? [] : undefined;
  walk: for await (const batch of selection.entries()) {
    held?.push(new Map());
    for (const entry of await select(batch, job)) {
      if (query.type && entry.isFolder !== (query.type === "dir")) continue;
      if (job.overdue && !await walker.hasTimeLeft(entry)) break walk;
      const path = walker.admit(entry);
      if (!path) continue;
      if (held) held.at(-1)!.set(entry, path);
      else count(path, entry);
    }
    job.report({ progress: ++names.steps, message: "Searching names" });
  }
  for (const paths of held ?? []) {
    await job.yieldIfDue();
    for (const entry of await select([...paths.keys()], job)) count(paths.get(entry)!, entry);
  }
  return names;
}

function selectorFor(
  query: NameQuery,
): (entries: readonly WalkEntry[], job: Job) => WalkEntry[] | Promise<WalkEntry[]> {
  const readings = readingsFrom(query.top, query.pattern);
  if (isGlob(query)) return compileGlobs(readings, { ignoreCase: query.ignoreCase }).select;
  const fold = /^[ -~]*$/.test(query.pattern)
    ? (text: string): string => text.toLowerCase()
    : (text: string): string => text.toLowerCase().normalize();
  const fragments = readings.map((reading) => fold(reading.replaceAll("\\", "/").replace(/^\.\//, "/")));
  const spell = fragments[0].includes("/")
    ? ({ relative, isFolder }: WalkEntry): string => fold(`/${relative}${isFolder ? "/" : ""}`)
    : ({ name }: WalkEntry): string => fold(name);
  return (entries) => entries.filter((entry) => fragments.some((fragment) => spell(entry).includes(fragment)));
}
