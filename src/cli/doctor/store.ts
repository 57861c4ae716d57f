import { messageOf, ToolError } from "../../base/errors.ts";
import type { UnfencedSetup } from "../../fence/plan_launch.ts";
import { defaultStore, locateStore } from "../../fence/store_location.ts";
import { overlap } from "../../journal/scope.ts";
import { describeRecovery } from "../../journal/store/recoveries.ts";
import { FORMAT_VERSION } from "../../journal/store/schema.ts";
import { Store } from "../../journal/store/store.ts";
import { JournalPaths } from "../../policy/journal_paths.ts";
import { Policy } from "../../policy/policy.ts";
import type { StoreLocation } from "../../threads/core_messages.ts";
import { type Check, isInRoots } from "./check.ts";
import { nearestExisting, placeOf, requireWritable } from "./folders.ts";

const RECOVERIES_SHOWN = 3;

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

export async function checkStore(setup: UnfencedSetup): Promise<Check[]> {
  const { store, roots: [workspace], settings } = setup;
  const failed = (detail: string): Check[] => [{ name: "store", state: settings.readonly ? "off" : "broken", detail }];
  const refused = "Changes are refused; name another with --backup-dir.";
  if (store.problem) return failed(`${store.path} ${store.problem}. ${refused}`);
  try {
    const { version, notes } = await examineHistory(setup);
    const facts = ["writable", version === 0 ? `no history yet (format ${FORMAT_VERSION})` : `format ${version}`];
    if (workspace && !workspace.problem) {
      const sameDisk = Deno.statSync(nearestExisting(store.path)).dev === Deno.statSync(workspace.real).dev;
      facts.push(sameDisk ? "on the workspace's disk" : "on another disk than the workspace, so deletes are copied");
    }
    return [
      { name: "store", state: "ok", detail: `${store.path}: ${facts.join(", ")}` },
      ...notes.map((detail): Check => ({ name: "history", state: "ok", detail })),
    ];
  } catch (error) {
    if (error instanceof ToolError && error.code === "IO") return failed(`${error.message} ${error.hint}`);
    return failed(`${store.path} cannot be read: ${messageOf(error)}. ${refused}`);
  }
}

/** Checks every page of the database, and reports the roots' interrupted changes. It recovers nothing. */
async function examineHistory(setup: UnfencedSetup): Promise<{ version: number; notes: string[] }> {
  const policy = new Policy(setup, { realPath: () => Promise.resolve(undefined) });
  const paths = new JournalPaths(policy, setup.store);
  if (!Store.exists(setup, paths)) return { version: 0, notes: [] };
  const store = await Store.open(setup, paths);
  try {
    if (!store.prepareForReading()) return { version: 0, notes: [] };
    store.database.verify();
    const roots = policy.roots.map((root) => root.real);
    const unfinished = store.changes.unfinished()
      .filter(({ scope, phase }) => phase === "applying" && roots.some((root) => overlap(root, scope, setup.machine)))
      .map(({ operation }) => `A ${operation} is unfinished. If its server has died, the next one rolls it back.`);
    const recovered = store.recoveries.within(roots).slice(0, RECOVERIES_SHOWN)
      .map((recovery) => describeRecovery(recovery, policy));
    return { version: store.version(), notes: [...unfinished, ...recovered] };
  } finally {
    store.close();
  }
}
