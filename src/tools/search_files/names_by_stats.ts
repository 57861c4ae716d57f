// The name search's options that need each file's size or time: sort_by, min_size, modified_since and duplicates.
import { ToolError } from "../../base/errors.ts";
import { humanSize, namedList, printable, timestamp } from "../../base/wording.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { type Kind, stat, type Stats } from "../../disk/reading.ts";
import { isUnreadable } from "../../search/content/candidates.ts";
import { findDuplicates } from "../../search/duplicates.ts";
import type { Policy } from "../../policy/policy.ts";
import type { Job } from "../../threads/job.ts";
import type { SearchArgs } from "./mod.ts";

const UNIT_MS = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

export interface NameRow {
  path: string;
  type: Kind;
  size?: number;
  modified?: string;
  /** The same number for files with equal bytes. */
  group?: number;
}

export interface Ranking {
  rows: NameRow[];
  notes: string[];
  isPartial: boolean;
}

type Entry = Stats & { path: AllowedPath; group?: number };

/** The options of this kind that a call gives. Sorting by name is what every search does. */
export function statOptions({ sort_by, min_size, modified_since, duplicates }: SearchArgs): object | undefined {
  const given = Object.entries({ sort_by: sort_by !== "name" && sort_by, min_size, modified_since, duplicates })
    .filter(([, value]) => value);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

export function nameLine({ path, type, size, modified, group }: NameRow): string {
  const facts = [size === undefined ? undefined : humanSize(size), modified, group && `group ${group}`];
  return [printable(path) + (type === "dir" ? "/" : ""), ...facts.filter(Boolean)].join("\t");
}

/** Checks the options at once, and gives the function that filters and orders the matches of the walk. */
export function rankerFor(
  args: SearchArgs,
  { policy, job }: { policy: Policy; job: Job },
): (matches: AllowedPath[], deadline: number) => Promise<Ranking> {
  const { sort_by: order, min_size: minSize = 0, duplicates } = args;
  const since = args.modified_since ? parseTime(args.modified_since) : -Infinity;
  const kind = args.type ?? "file";
  if (kind === "dir" && (order === "size" || minSize > 0 || duplicates)) {
    throw new ToolError("VALIDATION", "Only files have a size or bytes to compare.", 'Leave type: "dir" out.');
  }
  const timeOf = ({ modified }: Stats): number => modified?.getTime() ?? 0;
  return async (matches, deadline) => {
    const unreadable: string[] = [];
    const late: string[] = [];
    let entries: Entry[] = [];
    for (const path of matches) {
      await job.yieldIfDue();
      try {
        const stats = stat(path);
        if (stats?.kind === kind && stats.size >= minSize && timeOf(stats) >= since) entries.push({ ...stats, path });
      } catch (error) {
        if (isUnreadable(error)) unreadable.push(path.shown);
      }
    }
    if (order === "size") entries.sort((a, b) => b.size - a.size);
    if (order === "modified") entries.sort((a, b) => timeOf(b) - timeOf(a));
    const notes: string[] = [];
    if (duplicates) {
      const { open = [], closed = [] } = Object.groupBy(
        entries,
        ({ path }) => policy.permits(path, "read") ? "open" : "closed",
      );
      const found = await findDuplicates(open.filter(({ size }) => size > 0), deadline, job);
      const places = new Map(entries.map((entry, at) => [entry, at]));
      if (order) found.groups.sort(([a], [b]) => places.get(a)! - places.get(b)!);
      const spare = found.groups.reduce((sum, group) => sum + group[0].size * (group.length - 1), 0);
      notes.push(`Groups of equal files: ${found.groups.length}, with ${humanSize(spare)} in extra copies.`);
      if (entries.some(({ size }) => size === 0)) notes.push("Empty files were not compared.");
      notes.push(...namedList("Protected, so not compared", closed.map(({ path }) => path.shown)));
      if (found.stoppedAtSize) {
        late.push(`Out of time before files of ${found.stoppedAtSize} bytes or less. Narrow path for those.`);
      }
      unreadable.push(...found.unreadable);
      entries = found.groups.flatMap((group, at) => group.map((entry) => ({ ...entry, group: at + 1 })));
    }
    notes.push(...late, ...namedList("Could not read", unreadable));
    return { rows: entries.map(toRow), notes, isPartial: late.length > 0 };
  };
}

function toRow({ path, kind, size, modified, group }: Entry): NameRow {
  return {
    path: path.shown,
    type: kind,
    size: kind === "file" ? size : undefined,
    modified: timestamp(modified),
    group,
  };
}

/** An ISO date or time, in UTC unless it has a zone, or an age such as `7d`. */
function parseTime(given: string): number {
  const text = given.trim();
  const age = /^(\d+) ?([mhdw])$/.exec(text);
  if (age) return Date.now() - Number(age[1]) * UNIT_MS[age[2] as keyof typeof UNIT_MS];
  const iso = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i.exec(text);
  const time = iso ? Date.parse(`${iso[1]}T${iso[2] ?? "00:00"}${iso[3] ?? "Z"}`) : NaN;
  // Date.parse would take 30 February as a day in March.
  if (!Number.isNaN(time) && new Date(iso![1]).toJSON().startsWith(iso![1])) return time;
  const hint = "Write a date (2026-03-01), a time (2026-03-01T09:30:00Z) or an age (30m, 12h, 7d, 2w).";
  throw new ToolError("VALIDATION", `modified_since ${JSON.stringify(given)} is not a date, a time or an age.`, hint);
}
