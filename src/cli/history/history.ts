// The commands that show the history and take changes back.
import { Buffer } from "node:buffer";
import { StartError } from "../../base/errors.ts";
import type { DiffRequest } from "../../history/mod.ts";
import { isBackupId } from "../../journal/history.ts";
import type { BackupArgs } from "../../tools/backup/mod.ts";
import { changeRecord, trashRecord } from "../../tools/backup/records.ts";
import type { Invocation } from "../invocation.ts";
import { patchAdvice, patchLines, statLines } from "./patch_views.ts";
import { type HistoryClient, type Output, Refusal, runCommand } from "./run_command.ts";
import * as views from "./views.ts";

const DEFAULT_LIMIT = 20;

export function runLog(invocation: Invocation): Promise<number> {
  const [path] = wordsOf(invocation, 1, "log [PATH]");
  const { limit = DEFAULT_LIMIT, since } = invocation;
  return runReadOnly(invocation, async ({ ask, spell }) => {
    const timeline = await ask("list", { path, limit, ...since });
    const { changes, older, hidden } = timeline;
    const data = { changes: changes.map(changeRecord), ...paging(changes.length, older), hidden_by_rules: hidden };
    return { ...views.logView(timeline, { spell, isFiltered: since !== undefined }), data };
  });
}

export function runShow(invocation: Invocation): Promise<number> {
  const [id, path] = wordsOf(invocation, 2, "show ID [PATH]");
  if (id === undefined) throw new StartError("show needs a change's id, such as b12. To list them: fencefs log");
  if (isTrashId(id)) throw new StartError(`${id} is a trash entry. To see what it holds: fencefs undo ${id} --dry-run`);
  return runReadOnly(invocation, async (client) => {
    if (invocation.patch || invocation.stat) return await patchOutput({ change: id, path }, invocation, client);
    const data = await client.backup<views.Shown>({ action: "info", backup_id: id, file_path: path });
    return { ...views.changeView(await client.ask("describe", { id }), data, client.spell), data };
  });
}

export function runDiff(invocation: Invocation): Promise<number> {
  const [from] = wordsOf(invocation, 1, "diff [FROM] [--path PATH]");
  const request = { from, path: invocation.path };
  return runReadOnly(invocation, (client) => patchOutput(request, invocation, client));
}

export function runTrash(invocation: Invocation): Promise<number> {
  const [path] = wordsOf(invocation, 1, "trash [PATH]");
  return runReadOnly(invocation, async ({ ask, spell }) => {
    const { items, total } = await ask("trash", { path, limit: invocation.limit ?? DEFAULT_LIMIT });
    const older = total - items.length;
    return {
      ...views.trashView(items, older, spell),
      data: { trash: items.map(trashRecord), ...paging(items.length, older) },
    };
  });
}

export function runUndo(invocation: Invocation): Promise<number> {
  const [id] = wordsOf(invocation, 1, "undo [ID]");
  if (id === undefined) return goBack(invocation, { action: "undo_last" });
  return goBack(
    invocation,
    isTrashId(id) ? { action: "restore_trash", sd_id: id } : { action: "restore", backup_id: id },
  );
}

export function runRedo(invocation: Invocation): Promise<number> {
  wordsOf(invocation, 0, "redo");
  return goBack(invocation, { action: "redo" });
}

export function runRevert(invocation: Invocation): Promise<number> {
  const { words } = invocation;
  if (words.length === 0) throw new StartError("revert needs a change's id, such as b12. To list them: fencefs log");
  const [name, other] = words.filter((word) => !isBackupId(word));
  if (name !== undefined && isTrashId(name)) throw new StartError(`To restore a trash entry: fencefs undo ${name}`);
  if (other !== undefined) throw new StartError(`"${other}" is not a change's id. For one file, write --path ${other}`);
  return goBack(invocation, { action: "revert", backup_id: words.filter(isBackupId).join(" "), name });
}

function goBack(invocation: Invocation, target: Partial<BackupArgs>): Promise<number> {
  const { force, dryRun, path } = invocation;
  return runCommand(invocation, "change", async ({ ask, backup, spell }) => {
    if (target.action === "undo_last" && (await ask("list", { path, limit: 1 })).isNewestHidden) {
      throw new Refusal({
        code: "NOT_ALLOWED",
        message: "The newest change here is to a file that a rule hides, so undo would take back an older one.",
        hint: `Give this command the server's rule flags, such as --allow-secrets. For another change: ${
          spell("revert", "ID")
        }`,
      });
    }
    const data = await backup<views.Undone>({ ...target, file_path: path, force, dry_run: dryRun });
    return { ...views.undoView(data, spell), data };
  });
}

/** Runs a command that changes nothing, and adds warnings about interrupted changes. */
function runReadOnly(
  invocation: Invocation,
  work: (client: HistoryClient) => Promise<Output>,
): Promise<number> {
  return runCommand(invocation, "read", async (client) => {
    const output = await work(client);
    const found = await client.ask("interruptions");
    const lines = views.interruptionLines(found);
    const data = { ...output.data, ...views.interruptionFields(found) };
    return output.raw
      ? { ...output, data, advice: [...lines, ...output.advice] }
      : { ...output, data, body: [...output.body, ...views.warnings(lines)] };
  });
}

async function patchOutput(request: DiffRequest, { stat }: Invocation, { ask, spell }: HistoryClient): Promise<Output> {
  const patch = await ask("patch", request);
  const bytes = Buffer.concat(patch.files.map((file) => file.bytes));
  const files = patch.files.map(({ path, from, action, added, removed }) => (
    { path, from, action, lines_added: added, lines_removed: removed }
  ));
  const { omitted, outside, first, changeCount } = patch;
  const data = {
    first,
    change_count: changeCount,
    files,
    omitted,
    outside,
    patch: stat ? undefined : bytes.toString(),
  };
  const advice = patchAdvice(patch, spell);
  if (stat) return { data, advice, body: statLines(patch) };
  return Deno.stdout.isTerminal() ? { data, advice, body: patchLines(patch) } : { data, advice, body: [], raw: bytes };
}

function paging(shown: number, older: number): object {
  const more = older > 0 && { hidden_count: older, continuation: { next_offset: shown } };
  return { status: shown > 0 ? "ok" : "empty", truncated: older > 0, ...more };
}

function isTrashId(id: string): boolean {
  return id.startsWith("sd-");
}

function wordsOf({ words }: Invocation, most: number, usage: string): (string | undefined)[] {
  if (words.length > most) throw new StartError(`"${words[most]}" is one argument too many. Write: fencefs ${usage}`);
  return words;
}
