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
import type { BrokerService } from "../../threads/broker_messages.ts";
import type { Status } from "../output.ts";
import { fitPage } from "../page.ts";
import type { ChangeReport } from "./change_report.ts";
import { describeRecord, type FileRecord } from "./file_record.ts";
import { type StepViews, viewSteps } from "./step_views.ts";
import { rewrittenFiles, structureWarning } from "./structure.ts";

export const MANY_FILES = 50;
const LISTED_BY_DEFAULT = 50;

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
  const { files } = views;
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
    risk_warning: riskWarning(views),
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
  return {
    status: statusOf(notes, options),
    ...single ?? { files: page.records },
    ...totals,
    ...extras,
    verified: id === undefined ? undefined : true,
    note: remarks.join(" ") || undefined,
    verification_context: views.diff || undefined,
    ...truncated && { truncated, hidden_count },
    textOnly: { listed: page.records, fileCount: files.length, named: extras, remarks },
  };
}

export function viewForResult(plan: Plan, { settings, format }: ResultOptions): Promise<StepViews> {
  return viewPlan(plan, settings, format, settings.maxResponseSize * 0.6);
}

export function lineTotals({ files }: StepViews): { lines_added: number; lines_removed: number } {
  return { lines_added: sum(files, "lines_added"), lines_removed: sum(files, "lines_removed") };
}

export function viewPlan(plan: Plan, settings: Settings, format: DiffFormat, diffBytes: number): Promise<StepViews> {
  const { policy, list } = plan;
  return viewSteps(list.steps, { policy, settings, format, diffBytes, bytesOf: (content) => list.bytesOf(content) });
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
