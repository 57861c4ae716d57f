// The two actions that erase history or trash for good. Both only show what they would do, unless dry_run is false.
import { DAY } from "../../base/settings.ts";
import { namedList, printable } from "../../base/wording.ts";
import { HistoryService } from "../../history/service.ts";
import { summarize } from "../../history/timeline.ts";
import { findTrash, trashItem } from "../../history/trash.ts";
import { requireMayErase } from "../../journal/guards.ts";
import { changedPaths } from "../../journal/steps/steps.ts";
import { prune } from "../../journal/store/retention.ts";
import type { Store } from "../../journal/store/store.ts";
import { fitPage } from "../../toolkit/page.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import type { BackupArgs, BackupResult } from "./mod.ts";
import { changeRecord, describeChange, describeTrash, recordLines, trashRecord } from "./records.ts";

const DEFAULT_DAYS = 7;
const LISTED_AT_MOST = 50;

interface Discarding<Item> {
  field: "trash" | "changes";
  records: Item[];
  line(record: Item): string;
  paths: string[];
  work(store: Store): Promise<void>;
}

export async function purgeTrash(args: BackupArgs, context: ToolContext): Promise<BackupResult> {
  requireMayErase(context.settings);
  const service = await HistoryService.open(context);
  const { history } = service.sources;
  const named = args.sd_id === undefined ? undefined : findTrash(history, args.sd_id);
  if (named) context.policy.require(context.policy.at(named.path, true)!, "write");
  const entries = named ? [named] : (await service.trashUnder(args.file_path ?? args.filter_path))
    .filter(({ path, time }) => time <= cutoff(args) && mayChange(path, context));
  return await discard(
    {
      field: "trash",
      records: entries.map((entry) => trashRecord(trashItem(entry, service.sources))),
      line: describeTrash,
      paths: entries.map(({ path }) => path),
      work: (store) => store.trash.purge(entries.map(({ id }) => id)),
    },
    args,
    context,
  );
}

export async function cleanup(args: BackupArgs, context: ToolContext): Promise<BackupResult> {
  requireMayErase(context.settings);
  const service = await HistoryService.open(context);
  const { history } = service.sources;
  const changes = history.newestFirst(await service.fileAt(args.file_path)).filter(({ time, steps }) =>
    time <= cutoff(args) && steps.flatMap(changedPaths).every((path) => mayChange(path, context))
  ).toArray();
  return await discard(
    {
      field: "changes",
      records: changes.map((change) => changeRecord(summarize(change, service.sources))),
      line: describeChange,
      paths: changes.flatMap(({ steps }) => steps.flatMap(changedPaths)),
      work: (store) => prune(store, changes),
    },
    args,
    context,
  );
}

async function discard<Item>(
  { field, records, line, paths, work }: Discarding<Item>,
  args: BackupArgs,
  context: ToolContext,
): Promise<BackupResult> {
  const { dry_run = true } = args;
  const count = records.length;
  if (count === 0) return { status: "empty", count };
  const what = subjectOf(args);
  const note = dry_run
    ? `Nothing changed. dry_run: false removes these ${what} for good.`
    : `These ${what} are gone for good.`;
  const page = fitPage({ items: records, total: count, maxItems: LISTED_AT_MOST, line, frame: note }, context.settings);
  const { truncated, hidden_count } = page.fields;
  const listed = { [field]: page.records, truncated, hidden_count };
  if (!dry_run) {
    const named = namedList("Paths", [...new Set(paths)].map((path) => printable(context.policy.show(path))));
    const description = [`Remove ${count} ${what} for good.`, ...named, "", listing(listed)].join("\n");
    const intent = { description, paths, destructive: true };
    await context.changeWithoutUndo(intent, () => context.journal.discarding(work, context.job));
  }
  return { status: dry_run ? "simulated" : "applied", count, note, ...listed };
}

export function renderDiscard(result: BackupResult, args: BackupArgs): string {
  return result.count === 0 ? `There are no such ${subjectOf(args)} to remove.` : `${result.note}\n${listing(result)}`;
}

function subjectOf({ action }: BackupArgs): string {
  return action === "cleanup" ? "changes from the history" : "trash entries";
}

function listing(result: Omit<BackupResult, "status">): string {
  return [...recordLines(result), ...result.truncated ? [`and ${result.hidden_count} more`] : []].join("\n");
}

function cutoff({ older_than_days = DEFAULT_DAYS }: BackupArgs): number {
  return Date.now() - older_than_days * DAY;
}

function mayChange(real: string, { policy }: ToolContext): boolean {
  return policy.permits(policy.at(real, true)!, "write");
}
