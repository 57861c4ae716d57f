import { fileURLToPath } from "node:url";
import type { Machine } from "../base/machine.ts";
import { isGranted, readEnv } from "../base/permissions.ts";
import { PROGRAM_FOLDER, RUNS_FROM_SOURCE } from "../base/program.ts";
import type { Settings } from "../base/settings.ts";
import { denoCache } from "../broker/assets/deno_cache.ts";
import { realOrNothing } from "../broker/files/real_or_nothing.ts";
import type { CoreSetup } from "../threads/core_messages.ts";
import { landlockAbi, MINIMUM_ABI } from "./landlock.ts";
import { holdsEveryPermission } from "./machine.ts";
import { needsEveryPermission } from "./obstacles.ts";

/** Which fences this process can set up. Decided once, before any permission is revoked. */
export interface Abilities {
  /** Without Workers the core and the broker share the main thread, and Deno's flags are the fence. */
  workers: boolean;
  /** A root or store that Deno opens only with all permissions, such as a UNC path. If set, the Deno sandbox is off. */
  unscopedFor?: string;
  /** Whether the broker may run programs. */
  runsPrograms: boolean;
  /** Whether the broker may use the network. */
  network: boolean;
  /** Why there is no Landlock, whatever the roots. */
  noLandlock?: string;
  /** Where code is loaded from while the server runs. */
  programFolders: string[];
  /** Deno reads NODE_EXTRA_CA_CERTS late when its cache is empty, and warns if it cannot. */
  certificates: string[];
}

/** Takes the setup of the first core. */
export function findAbilities({ settings, machine, roots, store }: Omit<CoreSetup, "fences">): Abilities {
  const paths = [...roots.flatMap(({ given, real }) => [given, real]), store.path];
  const noLandlock = whyNoLandlock(settings, machine);
  return {
    workers: Deno.build.standalone || isGranted({ name: "read", path: PROGRAM_FOLDER }),
    unscopedFor: holdsEveryPermission() ? paths.find((path) => needsEveryPermission(path, machine)) : undefined,
    runsPrograms: holdsEveryPermission(),
    network: (settings.gitNetwork || settings.issues) && isGranted({ name: "net" }),
    noLandlock,
    programFolders: noLandlock ? [] : programFolders(machine),
    certificates: noLandlock ? [] : existing([readEnv("NODE_EXTRA_CA_CERTS") ?? []].flat()),
  };
}

/** The broker needs read and write to hand on to later cores, FFI for Landlock, and what running programs takes. */
export function brokerPermissions(
  { unscopedFor, runsPrograms, network }: Abilities,
): Deno.PermissionOptions {
  if (unscopedFor) return "inherit";
  return {
    read: "inherit",
    write: "inherit",
    ffi: runsPrograms && Deno.build.os === "linux",
    run: runsPrograms,
    env: "inherit",
    net: network,
    // To read the system's certificates.
    sys: network && "inherit",
  };
}

/** Leaves the main thread its environment, and the read and write that it hands on to each core. */
export function revokeSparePermissions({ unscopedFor }: Abilities): void {
  if (unscopedFor) return;
  for (const name of ["net", "import", "run", "ffi", "sys"] as const) Deno.permissions.revokeSync({ name });
}

function whyNoLandlock(settings: Settings, machine: Machine): string | undefined {
  if (settings.embedded) return "the process belongs to another program";
  if (settings.landlock === "off") return "--landlock=off was given";
  if (machine.os !== "linux") return "only Linux has it";
  if (!holdsEveryPermission()) return "setting it up needs Deno's -A flag";
  const abi = landlockAbi();
  if (abi === 0) return "this kernel does not offer it";
  return abi < MINIMUM_ABI ? "this kernel's version of it cannot move files between folders" : undefined;
}

function programFolders(machine: Machine): string[] {
  // A binary carries its files inside it.
  if (Deno.build.standalone) return [];
  const folders = [fileURLToPath(PROGRAM_FOLDER)];
  if (RUNS_FROM_SOURCE) folders.push(denoCache(machine));
  return existing(folders);
}

function existing(paths: string[]): string[] {
  return paths.flatMap((path) => realOrNothing(path) ?? []);
}
