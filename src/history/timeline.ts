// The list of changes, a page at a time, and what else a person should know about the history.
import type { AllowedPath } from "../disk/allowed_path.ts";
import { backupId } from "../journal/history.ts";
import { changedPaths, worthShowing } from "../journal/steps/steps.ts";
import type { Change, ChangeHeader } from "../journal/store/changes.ts";
import { isInside } from "../policy/paths.ts";
import type { Sources } from "./present.ts";

const PATHS_SHOWN = 3;
/** How many changes past a page are looked at. Beyond that the store's own count is used, so a page stays cheap. */
export const COUNTED_AT_MOST = 200;

export interface ChangeSummary {
  id: string;
  time: number;
  operation: string;
  /** Names one run of a server. */
  run: string;
  client?: string;
  /** The first few. */
  paths: string[];
  fileCount: number;
  linesAdded?: number;
  linesRemoved?: number;
  /** For an undo or a redo: the change that it is about. */
  target?: string;
  /** The change that took this one back, unless that was taken back in turn. */
  takenBackBy?: string;
  /** The checkpoints that were marked after it, and before the next newer change in the list. */
  checkpoints?: CheckpointSummary[];
}

export interface CheckpointSummary {
  name: string;
  time: number;
}

export interface TimelineFilter {
  /** Only changes to this file, to something in this folder, or to a folder that holds it. */
  file?: AllowedPath;
  /** Only changes with a path that holds this text, or lies under this path. */
  pathText?: string;
  /** Only operations whose name holds this text. */
  tool?: string;
  client?: string;
  /** Only changes from this time on. */
  sinceTime?: number;
  /** Only changes with a higher id. */
  after?: number;
  offset?: number;
  limit: number;
}

export interface Timeline {
  changes: ChangeSummary[];
  /** How many older changes match. */
  older: number;
  /** `older` is an estimate, since a long history is not read to its end. */
  isEstimate: boolean;
  /** The checkpoints older than every change, if the list ends on this page. */
  firstCheckpoints: CheckpointSummary[];
  /** How many changes a rule hides, from the newest to the end of this page. It is for people, never for an agent. */
  hidden: number;
  isNewestHidden: boolean;
}

export async function timeline(filter: TimelineFilter, sources: Sources): Promise<Timeline> {
  const { history, policy, job } = sources;
  const { file, offset = 0, limit, sinceTime = -Infinity, after = 0 } = filter;
  const { checkpoints } = history.store;
  const matches = await matcherOf(filter, sources);
  const isSearch = Boolean(filter.pathText || filter.tool || filter.client || filter.sinceTime || after);
  let pendingCheckpoints = checkpoints.of(policy.roots[0].real).filter((mark) =>
    mark.time >= sinceTime && mark.after_change >= after
  );
  const takeCheckpoints = (id: number): CheckpointSummary[] => {
    const newer = pendingCheckpoints.filter((mark) => mark.after_change >= id);
    pendingCheckpoints = pendingCheckpoints.filter((mark) => mark.after_change < id);
    return newer.map(({ name, time }) => ({ name, time }));
  };
  const page: Timeline = {
    changes: [],
    older: 0,
    isEstimate: false,
    firstCheckpoints: [],
    hidden: 0,
    isNewestHidden: false,
  };
  let found = 0;
  for (const header of history.candidates(file)) {
    if (header.time < sinceTime || header.id <= after) break;
    await job.yieldIfDue();
    if (!matches.header(header)) continue;
    const change = history.ifVisible(header);
    if (!change && page.older === 0 && history.isHiddenByRule(header)) {
      page.hidden++;
      page.isNewestHidden ||= found === 0;
    }
    if (!change || !matches.paths(change)) continue;
    const newer = takeCheckpoints(change.id);
    if (found++ < offset) continue;
    if (page.changes.length < limit) page.changes.push({ ...summarize(change, sources), checkpoints: newer });
    else if (++page.older > COUNTED_AT_MOST && !isSearch) {
      return { ...page, older: Math.max(page.older, history.estimateCount(file) - offset - limit), isEstimate: true };
    }
  }
  return { ...page, firstCheckpoints: page.older === 0 ? takeCheckpoints(0) : [] };
}

async function matcherOf(
  { file, pathText, tool = "", client }: TimelineFilter,
  { policy, history }: Sources,
): Promise<{ header(header: ChangeHeader): boolean; paths(change: Change): boolean }> {
  const folder = pathText ? await policy.resolve(pathText, "list").catch(() => undefined) : undefined;
  const fits = (path: string): boolean =>
    policy.show(path).includes(pathText!) || (!!folder && isInside(folder.real, path, policy.machine));
  return {
    header: (header) => header.operation.includes(tool) && (client === undefined || header.client === client),
    paths: (change) =>
      (!file || history.touches(change, file)) && (!pathText || change.steps.flatMap(changedPaths).some(fits)),
  };
}

export function summarize(change: Change, { policy, history }: Pick<Sources, "policy" | "history">): ChangeSummary {
  const { id, time, operation, server, client, linesAdded, linesRemoved, target, steps } = change;
  const paths = [...new Set(worthShowing(steps, policy.machine).map((step) => changedPaths(step).at(-1)!))];
  const reversal = history.takenBackBy(id);
  return {
    id: backupId(id),
    time,
    operation,
    run: server,
    client,
    paths: paths.slice(0, PATHS_SHOWN).map((path) => policy.show(path)),
    fileCount: paths.length,
    linesAdded,
    linesRemoved,
    target: target === null ? undefined : backupId(target),
    takenBackBy: reversal === undefined ? undefined : backupId(reversal),
  };
}

/** Changes that did not end as they should. Paths are as results show them. */
export interface Interruptions {
  /** Still running, or left by a server that died. */
  unfinished: { time: number; operation: string; path?: string }[];
  /** Newest first. */
  recoveries: { time: number; operation: string; putBack: string[]; left: string[]; failed: string[] }[];
}

export function interruptions({ history, policy }: Sources): Interruptions {
  const { changes, recoveries } = history.store;
  const shown = (paths: string[]): string[] =>
    paths.filter((path) => history.canRead(path)).map((path) => policy.show(path));
  const isHere = (change: number): boolean =>
    changes.steps(change).flatMap(changedPaths).some((path) => policy.rootOf(path));
  return {
    unfinished: changes.unfinished().filter(({ phase, change }) => phase === "applying" && isHere(change))
      .map(({ time, operation, scope }) => ({ time, operation, path: shown([scope])[0] })),
    recoveries: recoveries.within(policy.roots.map((root) => root.real)).map((recovery) => ({
      ...recovery,
      putBack: shown(recovery.putBack),
      left: shown(recovery.left),
      failed: shown(recovery.failed),
    })),
  };
}
