import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../errors.ts";
import type { UnfencedSetup } from "../../fence/plan_launch.ts";
import { defaultStore, locateStore } from "../../fence/store_location.ts";
import { FORMAT_VERSION } from "../../journal/schema.ts";
import type { StoreLocation } from "../../messages.ts";
import { type Check, isInRoots } from "./check.ts";
import { nearestExisting, placeOf, requireWritable } from "./folders.ts";

/** Where SQLite's file header keeps `user_version`. */
const VERSION_OFFSET = 60;

/** Finds the store as the server does, except that one inside a root is only looked at. */
export function findStore(place: Pick<UnfencedSetup, "settings" | "machine" | "roots">): StoreLocation {
  const { settings, machine } = place;
  let path = settings.backupDir ?? defaultStore(machine);
  if (path === undefined) return locateStore(settings, machine);
  try {
    path = placeOf(path, machine);
    if (!isInRoots(path, place)) return locateStore(settings, machine);
    requireWritable(path);
    return { path };
  } catch (error) {
    return { path, problem: `cannot be written: ${messageOf(error)}` };
  }
}

export function checkStore({ store, roots: [workspace], settings }: UnfencedSetup): Check {
  const failed = (why: string): Check => ({
    name: "store",
    state: settings.readonly ? "off" : "broken",
    detail: `${store.path} ${why}. Changes are refused; name another with --backup-dir.`,
  });
  if (store.problem) return failed(store.problem);
  try {
    const version = formatOf(join(store.path, "journal.db"));
    if (version > FORMAT_VERSION) return failed(`has format ${version}; this fencefs knows up to ${FORMAT_VERSION}`);
    const facts = ["writable", version === 0 ? `no history yet (format ${FORMAT_VERSION})` : `format ${version}`];
    if (workspace && !workspace.problem) {
      const sameDisk = Deno.statSync(nearestExisting(store.path)).dev === Deno.statSync(workspace.real).dev;
      facts.push(sameDisk ? "on the workspace's disk" : "on another disk than the workspace, so deletes are copied");
    }
    return { name: "store", state: "ok", detail: `${store.path}: ${facts.join(", ")}` };
  } catch (error) {
    return failed(`cannot be read: ${messageOf(error)}`);
  }
}

function formatOf(database: string): number {
  if (!existsSync(database)) return 0;
  if (!Deno.statSync(database).isFile) throw new Error("journal.db is not a regular file");
  using file = Deno.openSync(database);
  const header = new Uint8Array(VERSION_OFFSET + 4);
  if (file.readSync(header) === null) return 0;
  if (!new TextDecoder().decode(header).startsWith("SQLite format 3")) throw new Error("journal.db is not a database");
  return new DataView(header.buffer).getInt32(VERSION_OFFSET);
}
