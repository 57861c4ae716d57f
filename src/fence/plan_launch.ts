import type { Root } from "../base/machine.ts";
import { isGranted } from "../base/permissions.ts";
import { realOrNothing } from "../broker/files/real_or_nothing.ts";
import type { CoreSetup } from "../threads/core_messages.ts";
import type { LandlockRules, Launch } from "../threads/launcher_messages.ts";
import type { Abilities } from "./abilities.ts";
import { mountObstacle } from "./obstacles.ts";

export type UnfencedSetup = Omit<CoreSetup, "fences">;

/** Deno reads it to size the main thread's stack when it compiles a lazy module, and panics if it cannot. */
const MEMORY_MAP = "/proc/self/maps";

/** Decides the fences around one core, and writes the report that the core gives of them. */
export function planLaunch(setup: UnfencedSetup, abilities: Abilities): Launch {
  const { settings, store } = setup;
  const notes: string[] = [];
  const roots = setup.roots.map((root) => {
    if (root.problem || root.access === "read" || settings.readonly) return root;
    if (isGranted({ name: "write", path: root.real })) return root;
    notes.push(`${root.given} is only read, because Deno's --allow-write does not cover it.`);
    return { ...root, access: "read" } satisfies Root;
  });
  const readable = roots.filter((root) => !root.problem);
  const writable = readable.filter((root) => root.access !== "read" && !settings.readonly);
  const stores = store.problem ? [] : [store.path];

  const rules: LandlockRules = {
    read: [...readable.map((root) => root.real), ...abilities.programFolders, ...abilities.certificates, MEMORY_MAP],
    write: [...writable.map((root) => root.real), ...stores, ...logFolders(setup)],
  };
  const noLandlock = landlockObstacle(setup, abilities);
  if (noLandlock) notes.push(`Landlock is off: ${noLandlock}.`);
  const { unscopedFor, workers } = abilities;
  if (unscopedFor) notes.push(`Deno's permissions are off: it refuses ${unscopedFor} unless everything is granted.`);
  if (!workers) notes.push("Deno's permissions are those of its flags: a Worker needs read on the program's folder.");

  const scope = (name: "read" | "write", granted: Root[]): string[] =>
    [...new Set(granted.flatMap(({ given, real }) => [given, real])), ...stores]
      .filter((path) => isGranted({ name, path }));
  const fences = {
    denoPermissions: workers ? !unscopedFor : !isGranted({ name: "write" }),
    landlock: !noLandlock,
    networkAllowed: unscopedFor !== undefined || abilities.network,
    notes,
  };
  return {
    setup: { ...setup, roots, fences },
    permissions: unscopedFor ? "inherit" : { read: scope("read", readable), write: scope("write", writable) },
    landlock: noLandlock ? undefined : rules,
  };
}

/** The main thread writes the log and shares its Landlock rules with the core, whose Deno permissions leave it out. */
function logFolders({ settings: { logDir } }: UnfencedSetup): string[] {
  // A rule for a folder that is gone would keep the core from starting.
  return logDir && realOrNothing(logDir) === logDir ? [logDir] : [];
}

/** Why this core cannot have Landlock, if there is a reason. */
export function landlockObstacle(setup: UnfencedSetup, abilities: Abilities): string | undefined {
  const { roots, store, machine } = setup;
  const paths = [
    ...roots.filter((root) => !root.problem).map((root) => root.real),
    ...store.problem ? [] : [store.path],
    ...logFolders(setup),
    ...abilities.programFolders,
  ];
  return abilities.noLandlock ?? paths.map((path) => mountObstacle(path, machine)).find(Boolean);
}
