// The `audit` command.
import { resolve } from "node:path";
import { messageOf, StartError } from "../base/errors.ts";
import { log } from "../base/log.ts";
import type { Machine } from "../base/machine.ts";
import { andMore, namedList, printable } from "../base/wording.ts";
import { writeAll } from "../base/write_all.ts";
import { currentMachine } from "../fence/machine.ts";
import { auditEntries, type AuditEntry } from "../host/audit/read.ts";
import { isInside } from "../policy/paths.ts";
import { placeOf } from "./doctor/folders.ts";
import type { Invocation } from "./invocation.ts";
import { harmlessJson, harmlessLine, paint } from "./terminal.ts";

export async function runAudit({ settings, words, since, path, refused, json }: Invocation): Promise<number> {
  if (!settings.logDir) throw new StartError("Name the log's folder, with --log-dir or FENCEFS_LOG_DIR.");
  if (words.length > 0) throw new StartError(`audit takes only flags. Write --path=${words[0]}.`);
  if (since && "from" in since) throw new StartError("--since: Give an age such as 2h, or a date such as 2026-05-31.");
  const machine = currentMachine();
  const place = path === undefined ? undefined : placeOf(path, machine);
  const isWanted = (entry: AuditEntry): boolean =>
    (!since || Date.parse(entry.time) >= since.sinceTime) && (!refused || entry.code !== undefined) &&
    (place === undefined || touches(entry, place, machine));
  const closed: string[] = [];
  const entries = readLog(settings.logDir, machine, closed).filter(isWanted).toArray().reverse();
  await writeAll(Deno.stdout, json ? harmlessJson(entries) : entries.map(lineOf).join("") || "No calls were found.\n");
  for (const warning of namedList("Left out, since you may not read them", closed)) log("warn", warning);
  return 0;
}

function readLog(given: string, machine: Machine, closed: string[]): Generator<AuditEntry> {
  try {
    const folder = placeOf(given, machine);
    Array.from(Deno.readDirSync(folder));
    return auditEntries(folder, (name) => closed.push(name));
  } catch (error) {
    throw new StartError(`--log-dir: ${given} cannot be read: ${messageOf(error)}.`);
  }
}

/** A line with no root is taken to be about the current folder. */
function touches({ root = ".", paths, read = [] }: AuditEntry, place: string, machine: Machine): boolean {
  return [...paths, ...read].some((path) => isInside(place, resolve(root, path), machine));
}

function lineOf(entry: AuditEntry): string {
  const { time, user = "-", client = "-", tool, action, root, paths, more_paths = 0, read, code, backup_id } = entry;
  const columns = [
    time.replace(/\.\d+Z$/, "Z"),
    user,
    client,
    action ? `${tool} ${action}` : tool,
    code ? `refused ${code}` : [entry.outcome, backup_id].filter(Boolean).join(" "),
    andMore(paths.map(printable), paths.length + more_paths),
    read?.length ? `text of ${read.map(printable).join(", ")}` : "",
    root ? `in ${root}` : "",
  ];
  const line = harmlessLine(columns.filter(Boolean).join("  "));
  return `${code ? paint("red", line) : line}\n`;
}
