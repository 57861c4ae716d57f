import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import { withExecutable } from "../../operations/modes.ts";
import { requireWritableServer } from "../../policy/refusals.ts";
import { namedList, printable } from "../../base/wording.ts";
import { clipChars } from "../../text/clip.ts";
import { changesRepository, type GitAnswer, type GitRequest, type StoredFile } from "../../threads/git_messages.ts";
import type { Status } from "../../toolkit/output.ts";
import { fitPage } from "../../toolkit/page.ts";
import type { ChangeReport } from "../../toolkit/report/change_report.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import type { GitArgs, GitResult } from "./mod.ts";

const LONGEST_LINE = 2000;

export async function runGitTool(args: GitArgs, context: ToolContext): Promise<GitResult | ChangeReport> {
  const { broker, journal, settings } = context;
  const changes = changesRepository(args);
  if (changes) requireWritableServer(settings);
  const request = await requestFor(args, context);
  if (request.action === "restore" && !request.staged) {
    return await context.change(async (plan) => {
      const { files = [], notes } = await broker.git(request);
      for (const file of files) await putBack(file, plan);
      return { remarks: notes };
    });
  }
  // Under the lock, no tool can change a config file or a link between the broker's check and git's use of it.
  const ask = (dryRun: boolean): Promise<GitAnswer> => {
    const work = (): Promise<GitAnswer> => broker.git({ ...request, dryRun });
    return settings.readonly || journal.setup.store.problem ? work() : journal.locked(work, context.job);
  };
  if (!changes) return resultOf(await ask(false), "ok", args, context);
  const preview = await ask(true);
  if (args.dry_run) return resultOf(preview, "simulated", args, context);
  const intent = {
    description: [
      `In ${preview.repository}:`,
      ...namedList("Paths", args.paths?.map(printable) ?? []),
      clipChars(preview.output, 10_000),
    ].join("\n"),
    paths: [preview.repository],
    destructive: args.force || args.delete,
  };
  return resultOf(await context.changeWithoutUndo(intent, () => ask(false)), "applied", args, context);
}

async function requestFor(args: GitArgs, { policy }: ToolContext): Promise<GitRequest> {
  const place = await policy.resolve(args.path, "read");
  const isFolder = policy.existing(place).kind === "dir";
  if (!isFolder && args.action === "init") {
    throw new ToolError("VALIDATION", `${place.shown} is not a folder.`, "Name one.");
  }
  const base = isFolder ? place : policy.parent(place)!;
  const named = await Promise.all(
    (args.paths ?? []).map((path) => policy.resolve(path, "read", { base, follow: false })),
  );
  const paths = (named.length > 0 || isFolder ? named : [place]).map(({ real }) => real);
  const output = args.output ?? (paths.length > 0 ? "full" : "stat");
  const { start_line: startLine, end_line: endLine } = args;
  if ((startLine || endLine) && args.action !== "blame") {
    throw new ToolError("VALIDATION", "start_line and end_line are for blame.", "Page with offset and max_lines.");
  }
  return { ...args, folder: base.real, paths, output, startLine, endLine, dryRun: args.dry_run };
}

async function putBack({ path, bytes, linkTarget, executable }: StoredFile, plan: Plan): Promise<void> {
  const file = await plan.resolve(path, "remove");
  if (file.real !== path && isBehindLink(path, plan)) {
    throw new ToolError(
      "CONFLICT",
      `A link has taken the place of a folder above ${plan.policy.show(path)}.`,
      "Delete the link first.",
    );
  }
  if (plan.kind(file) && !(bytes && plan.kind(file) === "file")) await plan.trash(file);
  if (linkTarget !== undefined) plan.symlink(file, linkTarget);
  if (!bytes) return;
  plan.write(file, bytes, { whole: true });
  const mode = plan.mode(file) ?? 0o644;
  if (plan.policy.machine.os !== "windows" && ((mode & 0o100) !== 0) !== executable) {
    plan.chmod(file, withExecutable(mode, executable));
  }
}

/** Whether a folder above `path` is now a link. A real path may also differ from git's in letter case or Unicode form alone. */
function isBehindLink(path: string, plan: Plan): boolean {
  const { policy } = plan;
  const file = policy.at(path, false);
  for (let above = file && policy.parent(file); above; above = policy.parent(above)) {
    if (plan.kind(above) === "link") return true;
  }
  return false;
}

function resultOf(answer: GitAnswer, status: Status, args: GitArgs, { policy, settings }: ToolContext): GitResult {
  const { offset = 0, max_lines: maxItems } = args;
  const lines = answer.output === "" ? [] : answer.output.replace(/\n$/, "").split("\n");
  const notes = [
    ...answer.notes ?? [],
    ...answer.isCut ? [`Git's output was cut at ${LIMITS.gitShown.text}: narrow it with paths.`] : [],
    ...status === "simulated" ? ["Dry run: nothing changed."] : [],
  ];
  const facts = { repository: policy.show(answer.repository), ...answer.fields };
  const clip = (line: string): string => line.length > LONGEST_LINE ? `${clipChars(line, LONGEST_LINE)}…` : line;
  const items = lines.values().drop(offset).map(clip);
  const page = fitPage(
    { items, total: lines.length, offset, maxItems, line: (line) => line, frame: [facts, notes] },
    settings,
  );
  return {
    status: status === "ok" && lines.length === 0 ? "empty" : status,
    ...facts,
    output: page.lines.join("\n"),
    note: notes.join(" ") || undefined,
    ...page.fields,
    textOnly: { fields: answer.fields ?? {}, notes },
  };
}
