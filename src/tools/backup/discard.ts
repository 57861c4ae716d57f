// The two actions that give up a way back. Both only show what they would do, unless dry_run is false.
import { DAY } from "../../base/settings.ts";
import { HistoryService } from "../../history/service.ts";
import { summarize } from "../../history/timeline.ts";
import { findTrash, trashItem } from "../../history/trash.ts";
import { requireMayErase } from "../../journal/guards.ts";
import { changedPaths } from "../../journal/steps/steps.ts";
import { prune } from "../../journal/store/retention.ts";
import type { Store } from "../../journal/store/store.ts";
import { requireWritableServer } from "../../policy/refusals.ts";
import { fitPage } from "../../toolkit/page.ts";
import type { ToolContext, ToolResult } from "../../toolkit/tool.ts";
import type { BackupArgs } from "./input.ts";
import { changeRecord, describeChange, describeTrash, trashRecord } from "./records.ts";

const DEFAULT_DAYS = 7;
const LISTED_AT_MOST = 50;
const NOTE_BYTES = 150;

interface Discarding<Item> {
  field: "trash" | "changes";
  what: string;
  records: Item[];
  line(record: Item): string;
  paths: string[];
  work(store: Store): Promise<void>;
}

export async function purgeTrash(args: BackupArgs, context: ToolContext): Promise<ToolResult> {
  requireWritableServer(context.settings);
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
      what: "trash entries",
      records: entries.map((entry) => trashRecord(trashItem(entry, service.sources))),
      line: describeTrash,
      paths: entries.map(({ path }) => path),
      work: (store) => store.trash.purge(entries.map(({ id }) => id)),
    },
    args,
    context,
  );
}

export async function cleanup(args: BackupArgs, context: ToolContext): Promise<ToolResult> {
  requireWritableServer(context.settings);
  requireMayErase(context.settings);
  const service = await HistoryService.open(context);
  const { history } = service.sources;
  const changes = history.newestFirst(await service.fileAt(args.file_path)).filter(({ time, steps }) =>
    time <= cutoff(args) && steps.flatMap(changedPaths).every((path) => mayChange(path, context))
  ).toArray();
  return await discard(
    {
      field: "changes",
      what: "changes from the history",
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
  job: Discarding<Item>,
  { dry_run = true }: BackupArgs,
  context: ToolContext,
): Promise<ToolResult> {
  const { field, what, records, line, paths, work } = job;
  if (records.length === 0) {
    return { text: `There are no such ${what} to remove.`, data: { status: "empty", count: 0 } };
  }
  const page = fitPage({
    items: records,
    total: records.length,
    maxItems: LISTED_AT_MOST,
    line,
    frame: " ".repeat(NOTE_BYTES),
  }, context.settings);
  const { truncated, hidden_count } = page.fields;
  const listing = [...page.lines, ...truncated ? [`and ${hidden_count} more`] : []].join("\n");
  if (!dry_run) {
    const description = `Remove ${records.length} ${what} for good:\n${listing}`;
    await context.changeWithoutUndo(
      { description, paths, destructive: true },
      () => context.journal.discarding(work, context.job),
    );
  }
  const note = dry_run
    ? `Nothing changed. dry_run: false removes these ${what} for good.`
    : `These ${what} are gone for good.`;
  return {
    text: `${note}\n${listing}`,
    data: {
      status: dry_run ? "simulated" : "applied",
      count: records.length,
      note,
      [field]: page.records,
      truncated,
      hidden_count,
    },
  };
}

function cutoff({ older_than_days = DEFAULT_DAYS }: BackupArgs): number {
  return Date.now() - older_than_days * DAY;
}

function mayChange(real: string, { policy }: ToolContext): boolean {
  return policy.permits(policy.at(real, true)!, "write");
}
