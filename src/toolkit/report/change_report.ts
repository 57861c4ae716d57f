// The result of every change: its fields, and its text.
import * as z from "zod";
import type { Output } from "../output.ts";
import { describeRecord, type FileRecord } from "./file_record.ts";

/** The `output` of a tool that changes files. Add the tool's own fields with `.extend()`. */
export const changeOutput = z.object({
  path: z.string(),
  action: z.string(),
  from: z.string(),
  sd_id: z.string(),
  files: z.array(z.custom<FileRecord>()),
  backup_id: z.string(),
  content_hash: z.string(),
  lines_added: z.int(),
  lines_removed: z.int(),
  verified: z.boolean(),
  verification_context: z.string(),
  external_change: z.boolean(),
  note: z.string(),
  risk_warning: z.string(),
  structure_warning: z.string(),
}).partial();

export type ChangeReport = Output<typeof changeOutput> & {
  textOnly: {
    /** The files that are listed, of `fileCount` that changed. */
    listed: FileRecord[];
    fileCount: number;
    /** The fields that are shown by name: the backup's id, the tool's own fields and the warnings. */
    named: Record<string, unknown>;
    remarks: string[];
    diff?: string;
    /** The part of `risk_warning` that another tool would have refused. */
    rewrites?: string[];
  };
};

/** For a tool that changes files in only some calls. */
export function isChangeReport(result: { status: string; textOnly?: unknown }): result is ChangeReport {
  return result.textOnly instanceof Object && "fileCount" in result.textOnly;
}

/** The `render` of a tool that changes files. */
export function renderChange(report: ChangeReport): string {
  const { status, verified, lines_added, lines_removed } = report;
  const { listed, fileCount, named, remarks, diff } = report.textOnly;
  const heading = status === "simulated" ? "dry run, nothing changed" : verified ? `${status}, verified` : status;
  const lines = listed.map(describeRecord);
  const summary = fileCount === 0 ? "" : `: ${fileCount} changes (+${lines_added} -${lines_removed})`;
  const show = (value: unknown): string => typeof value === "string" ? value : JSON.stringify(value);
  const text = [
    ...fileCount === 1 ? [`${heading}: ${lines[0]}`] : [heading + summary, ...lines],
    fileCount > listed.length && `[${fileCount - listed.length} more files]`,
    Object.entries(named).map(([name, value]) => `${name}: ${show(value)}`).join("; "),
    ...remarks,
    diff,
  ];
  return text.filter(Boolean).join("\n");
}
