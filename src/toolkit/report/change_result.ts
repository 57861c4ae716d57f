// Builds the report of a change.
import { messageOf } from "../../base/errors.ts";
import { log } from "../../base/log.ts";
import type { Settings } from "../../base/settings.ts";
import type { ChangeOutcome } from "../../journal/commit.ts";
import { backupId } from "../../journal/history.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import { describeRecovery } from "../../journal/store/recoveries.ts";
import type { ChangeNotes } from "../../operations/context.ts";
import type { DiffFormat } from "../../operations/parameters.ts";
import type { Policy } from "../../policy/policy.ts";
import { shortHash } from "../../text/hash.ts";
import type { BrokerService } from "../../threads/broker_messages.ts";
import type { Status } from "../output.ts";
import { fitPage } from "../page.ts";
import type { ChangeReport } from "./change_report.ts";
import { describeRecord, type FileRecord } from "./file_record.ts";
import { type StepViews, viewSteps } from "./step_views.ts";
import { rewrittenFiles, structureWarning } from "./structure.ts";

export const MANY_FILES = 50;
const LISTED_BY_DEFAULT = 50;
/** With --compact-mode or --lean, a longer list of files has no hashes. */
const MOST_HASHES_IN_BRIEF = 3;

export interface ResultOptions {
  policy: Policy;
  settings: Settings;
  broker: BrokerService;
  format: DiffFormat;
  dryRun: boolean;
}

/** Never rejects: an error would tell the caller that nothing changed. `views` are made if not given. */
export function changeResult(
  outcome: ChangeOutcome<ChangeNotes>,
  options: ResultOptions,
  views?: StepViews,
): Promise<ChangeReport> {
  return fullResult(outcome, options, views).catch((error) => {
    log("warn", `Could not describe a change: ${messageOf(error)}`);
    const status = statusOf(outcome.notes, options);
    const backup_id = outcome.id === undefined ? undefined : backupId(outcome.id);
    const note = "The change could not be described. Read the files to see them.";
    const textOnly = { listed: [], fileCount: 0, named: withoutUndefined({ backup_id }), remarks: [note] };
    return { status, backup_id, note, textOnly };
  });
}

function statusOf({ partial }: ChangeNotes, { dryRun }: ResultOptions): Status {
  return dryRun ? "simulated" : partial ? "partial" : "applied";
}

async function fullResult(
  outcome: ChangeOutcome<ChangeNotes>,
  options: ResultOptions,
  known?: StepViews,
): Promise<ChangeReport> {
  const { plan, notes, id, externalChange, recoveries = [] } = outcome;
  const { settings, format } = options;
  const views = known ?? await viewForResult(plan, options);
  const files = options.dryRun ? withPresentHashes(views.files, plan) : views.files;
  const broken = await structureWarning(rewrittenFiles(plan), options);
  const single = files.length === 1
    ? files[0]
    : files.length === 0 && plan.subject
    ? { path: plan.subject.shown }
    : undefined;
  const extras = withoutUndefined({
    backup_id: id === undefined ? undefined : backupId(id),
    ...notes.fields,
    ...broken && { structure_warning: broken },
    ...externalChange && { external_change: true },
    risk_warning: [...notes.rewrites ?? [], ...notes.risks ?? [], riskWarning(views) ?? []].flat().join(" ") ||
      undefined,
  });
  const totals = lineTotals(views);
  const remarks = [
    ...recoveries.map((recovery) => describeRecovery(recovery, plan.policy)),
    ...notes.remarks ?? [],
    ...files.length === 0 && id === undefined ? ["Nothing needed changing."] : [],
  ];
  const page = fitPage({
    items: files,
    total: files.length,
    maxItems: notes.listsEveryFile || format === "full" ? Infinity : LISTED_BY_DEFAULT,
    line: describeRecord,
    frame: [extras, views.diff, remarks, single, totals],
  }, settings);
  const { truncated, hidden_count } = page.fields;
  const needsChecking = options.dryRun || notes.rewrites?.length || notes.risks?.length || broken ||
    plan.advice.joinedLines.size > 0;
  const isEcho = notes.isExact && format === "auto" && !needsChecking;
  const shown = (isBrief: boolean): { listed: FileRecord[]; diff?: string } => ({
    listed: isBrief && files.length > MOST_HASHES_IN_BRIEF
      ? page.records.map(({ content_hash: _, ...record }) => record)
      : page.records,
    diff: isBrief && isEcho ? undefined : views.diff || undefined,
  });
  const inFields = shown(settings.lean);
  return {
    status: statusOf(notes, options),
    ...single ?? { files: inFields.listed },
    ...totals,
    ...extras,
    verified: id === undefined ? undefined : true,
    note: remarks.join(" ") || undefined,
    verification_context: inFields.diff,
    ...truncated && { truncated, hidden_count },
    textOnly: { ...shown(settings.compact), fileCount: files.length, named: extras, remarks, rewrites: notes.rewrites },
  };
}

/** A dry run gives each file's hash as it is now, so that the real call can pass it as `expected_hash`. */
function withPresentHashes(files: FileRecord[], { list, policy }: Plan): FileRecord[] {
  const writes = list.steps.filter((step) => step.op === "write").toReversed();
  const present = new Map(writes.map(({ path, before }) => [policy.show(path), before && shortHash(before.hash)]));
  return files.map((file) => file.content_hash ? { ...file, content_hash: present.get(file.path) } : file);
}

export function viewForResult(plan: Plan, { settings, broker, format }: ResultOptions): Promise<StepViews> {
  return viewPlan(plan, { settings, broker }, format, settings.maxResponseSize * 0.6);
}

export function lineTotals({ files }: StepViews): { lines_added: number; lines_removed: number } {
  return { lines_added: sum(files, "lines_added"), lines_removed: sum(files, "lines_removed") };
}

export function viewPlan(
  plan: Plan,
  { settings, broker }: Pick<ResultOptions, "settings" | "broker">,
  format: DiffFormat,
  diffBytes: number,
): Promise<StepViews> {
  const { policy, list, advice: { joinedLines } } = plan;
  return viewSteps(list.steps, {
    policy,
    settings,
    broker,
    format,
    diffBytes,
    joinedLines,
    bytesOf: (content) => list.bytesIfHeld(content),
  });
}

function riskWarning({ files, mostlyChanged }: StepViews): string | undefined {
  if (files.length >= MANY_FILES) return `It touches ${files.length} files.`;
  return mostlyChanged.length > 0 ? `Most lines of ${mostlyChanged.join(", ")} are changed or gone.` : undefined;
}

function sum(files: FileRecord[], field: "lines_added" | "lines_removed"): number {
  return files.reduce((total, file) => total + (file[field] ?? 0), 0);
}

function withoutUndefined(fields: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}
