// Reads the audit log back.
import { join } from "node:path";
import * as z from "zod";
import { isRefusal, unlessAbsent } from "../../disk/failure.ts";
import { fromJson } from "../../text/from_json.ts";
import { LOG_NAME } from "./log_files.ts";

/** The lines of version 0.1 have no `user`, `client`, `root` or `read`. */
const ENTRY = z.looseObject({
  time: z.string(),
  user: z.string().optional(),
  client: z.string().optional(),
  tool: z.string(),
  action: z.string().optional(),
  /** What `paths` and `read` are relative to. */
  root: z.string().optional(),
  paths: z.array(z.string()),
  more_paths: z.number().optional(),
  /** The files whose text a search returned. */
  read: z.array(z.string()).optional(),
  outcome: z.string().optional(),
  /** The error's code, if the call failed. */
  code: z.string().optional(),
  backup_id: z.string().optional(),
});

export type AuditEntry = z.output<typeof ENTRY>;

/**
 * Every user's entries, newest first. A line that is cut short or is not ours is passed over.
 * @param onClosed Gets the name of each file that this user may not read.
 */
export function* auditEntries(folder: string, onClosed?: (name: string) => void): Generator<AuditEntry> {
  const logs = (unlessAbsent(() => [...Deno.readDirSync(folder)]) ?? []).flatMap(({ name, isFile }) => {
    const [, stem, age = 0] = LOG_NAME.exec(name) ?? [];
    return isFile && stem ? [{ name, stem, age: Number(age) }] : [];
  }).sort((a, b) => a.age - b.age);
  const series = Array.from(Map.groupBy(logs, ({ stem }) => stem).values(), (files) => {
    const rest = entriesIn(folder, files.map(({ name }) => name), onClosed);
    return { rest, head: rest.next().value };
  });
  for (let left; (left = series.filter(({ head }) => head)).length > 0;) {
    const newest = left.reduce((a, b) => b.head!.time > a.head!.time ? b : a);
    yield newest.head!;
    newest.head = newest.rest.next().value;
  }
}

function* entriesIn(
  folder: string,
  names: string[],
  onClosed?: (name: string) => void,
): Generator<AuditEntry, undefined> {
  for (const name of names) {
    let text = "";
    try {
      text = unlessAbsent(() => Deno.readTextFileSync(join(folder, name))) ?? "";
    } catch (error) {
      if (!isRefusal(error)) throw error;
      onClosed?.(name);
    }
    for (const line of text.split("\n").reverse()) {
      const { data } = ENTRY.safeParse(fromJson(line));
      if (data) yield data;
    }
  }
}
