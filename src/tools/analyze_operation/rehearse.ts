import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { languageOf } from "../../code/languages.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import { planOperation } from "../../operations/batch/request.ts";
import { type Info, infoOf } from "../../operations/file_info.ts";
import type { ChangeReport } from "../../toolkit/report/change_report.ts";
import { MANY_FILES } from "../../toolkit/report/change_result.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import type { AnalyzeOperationArgs } from "./mod.ts";

export async function rehearse(
  args: AnalyzeOperationArgs,
  context: ToolContext,
): Promise<ChangeReport & { risk: string }> {
  const type = args.operation as "write" | "edit" | "delete";
  const needs = { write: ["content"], edit: ["old_text", "new_text"], delete: [] } as const;
  const missing = needs[type].find((name) => args[name] === undefined);
  if (missing) {
    throw new ToolError("VALIDATION", `${missing} is required.`, `Send what you would send to make the ${type}.`);
  }
  let fileCount = 0;
  const report = await context.change(async (plan) => {
    const path = await plan.resolve(args.path, type === "delete" ? "remove" : "write");
    const before = await measure(path, plan);
    await planOperation({ ...args, type, overwrite: false, append: false, replace_all: false }, plan, context);
    const after = await measure(path, plan);
    fileCount = Math.max(before.files, after.files);
    return { fields: { file_count: fileCount, bytes_before: before.bytes, bytes_after: after.bytes } };
  });
  const isGrave = report.risk_warning || report.structure_warning || fileCount >= MANY_FILES;
  const risk = isGrave ? "high" : report.action === "overwritten" || type === "delete" ? "medium" : "low";
  return { ...report, risk };
}

/** Counts only what the caller may see. */
async function measure(path: AllowedPath, plan: Plan): Promise<{ files: number; bytes: number }> {
  await plan.job.yieldIfDue();
  const kind = plan.kind(path);
  const total = { files: kind && kind !== "dir" ? 1 : 0, bytes: kind ? plan.size(path) : 0 };
  for (const entry of kind === "dir" && plan.policy.permits(path, "read") ? plan.entries(path) : []) {
    const { files, bytes } = await measure(entry.path, plan);
    total.files += files;
    total.bytes += bytes;
  }
  return total;
}

export async function advise(
  { path }: AnalyzeOperationArgs,
  context: ToolContext,
): Promise<{ status: "ok"; advice: string; info: Info }> {
  await context.policy.resolve(path, "read");
  const info = await infoOf(path, { full: false, deadline: performance.now() + LIMITS.walkTime.value }, context);
  return { status: "ok", advice: adviceFor(info, context.settings.maxResponseSize), info };
}

function adviceFor({ path, type, size, encoding }: Info, pageBytes: number): string {
  if (type === "dir") return "It is a folder: start with directory_tree, then search_files.";
  if (encoding === undefined && size !== 0) {
    return 'It is not text: read_file gives its type, and encoding: "base64" its bytes.';
  }
  const pages = Math.ceil(Number(size) / pageBytes);
  if (pages <= 1) return "It is small: read it whole with read_file.";
  const way = languageOf(path) ? 'mode: "outline", then symbol' : "head, tail or a line range";
  return `It takes at least ${pages} reads. Find the place with search_files, or use read_file with ${way}.`;
}
