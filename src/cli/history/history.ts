// The commands `log`, `show`, `undo` and `trash`. Each is one call of the backup tool.
import { StartError } from "../../errors.ts";
import { currentMachine } from "../../fence/machine.ts";
import { locateStore } from "../../fence/store_location.ts";
import { writeAll } from "../../write_all.ts";
import type { Invocation } from "../invocation.ts";
import { callOnce, describeFailure, failureOf } from "../one_call.ts";
import { harmlessJson, harmlessLine, paint } from "../terminal.ts";
import { commandSpeller, forPeople } from "./hints.ts";
import { changeView, logView, trashView, undoView, type View } from "./views.ts";

const DEFAULT_LIMIT = 20;
/** A person has a pager, so the bound that spares a model's context is lifted. */
const RESPONSE_SIZE = 32 * 1024 ** 2;

export function runLog(invocation: Invocation): Promise<number> {
  const [file_path] = wordsOf(invocation, 1, "log [PATH]");
  return run(invocation, { action: "list", file_path, limit: invocation.limit ?? DEFAULT_LIMIT }, logView);
}

export function runShow(invocation: Invocation): Promise<number> {
  const [id, file_path] = wordsOf(invocation, 2, "show ID [PATH]");
  if (id === undefined) throw new StartError("show needs a change's id, such as b12. To list them: fencefs log");
  if (isTrashId(id)) throw new StartError(`${id} is a trash entry. To see what it holds: fencefs undo ${id} --dry-run`);
  return run(invocation, { action: "info", backup_id: id, file_path }, changeView);
}

export function runUndo(invocation: Invocation): Promise<number> {
  const [id] = wordsOf(invocation, 1, "undo [ID]");
  const target = id === undefined
    ? { action: "undo_last" }
    : isTrashId(id)
    ? { action: "restore_trash", sd_id: id }
    : { action: "restore", backup_id: id };
  return run(invocation, { ...target, force: invocation.force, dry_run: invocation.dryRun }, undoView);
}

export function runTrash(invocation: Invocation): Promise<number> {
  const [file_path] = wordsOf(invocation, 1, "trash [PATH]");
  return run(invocation, { action: "list_trash", file_path, limit: invocation.limit ?? DEFAULT_LIMIT }, trashView);
}

function isTrashId(id: string): boolean {
  return id.startsWith("sd-");
}

function wordsOf({ words }: Invocation, most: number, usage: string): (string | undefined)[] {
  if (words.length > most) throw new StartError(`"${words[most]}" is one argument too many. Write: fencefs ${usage}`);
  return words;
}

async function run<Data>(invocation: Invocation, args: Record<string, unknown>, view: View<Data>): Promise<number> {
  const { settings, json } = invocation;
  // The server's flags may be pasted in whole. Those that shape an agent's catalog must not take `backup` away.
  Object.assign(settings, { profile: "ultra", disabledTools: [], output: "both", compact: false });
  Object.assign(settings, { maxResponseSize: RESPONSE_SIZE, maxListItems: Number.MAX_SAFE_INTEGER });
  const store = locateStore(settings, currentMachine()).path;
  const reply = await callOnce(settings, "backup", args);

  const spell = commandSpeller(invocation);
  const failure = failureOf(reply);
  const error = failure && forPeople(failure, invocation, spell);
  const storeLine = harmlessLine(`Store: ${store}`);
  if (json) await writeAll(Deno.stdout, harmlessJson({ store, ...error ? { error } : reply.structuredContent }));
  else if (error) await writeAll(Deno.stderr, `${describeFailure(error)}${storeLine}\n`);
  else {
    const { body, advice } = view(reply.structuredContent as Data, spell);
    const footer = [...advice.map(harmlessLine), storeLine].map((line) => paint("dim", line));
    await writeAll(Deno.stdout, `${[...body, "", ...footer].join("\n")}\n`);
  }
  return error ? 1 : 0;
}
