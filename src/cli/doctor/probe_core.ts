// Starts a core around the user's roots to probe its fences.
import { join } from "node:path";
import { isGranted, readEnv } from "../../base/permissions.ts";
import type { Abilities } from "../../fence/abilities.ts";
import { needsEveryPermission } from "../../fence/obstacles.ts";
import { planLaunch, type UnfencedSetup } from "../../fence/plan_launch.ts";
import { realPathForCore } from "../../fence/real_path.ts";
import { runInWorker, runOnMainThread, startBroker } from "../../fence/running_core.ts";
import type { HostService, ProbeOutcome } from "../../threads/core_messages.ts";
import { isInRoots } from "./check.ts";

/** A new real folder outside every root, if there is a place for one. The caller removes it. */
export function makeScratchFolder(setup: UnfencedSetup): string | undefined {
  const usual = setup.machine.os === "windows" ? [] : ["/tmp", "/var/tmp"];
  // A jailed binary can write nowhere else outside its roots.
  const store = setup.store.problem ? undefined : setup.store.path;
  for (const path of [readEnv("TMPDIR"), readEnv("TEMP"), ...usual, setup.machine.home, store]) {
    if (!path || !isGranted({ name: "read", path }) || !isGranted({ name: "write", path })) continue;
    try {
      const dir = Deno.realPathSync(path);
      if (isInRoots(dir, setup) || needsEveryPermission(dir, setup.machine)) continue;
      return Deno.makeTempDirSync({ dir, prefix: "fencefs-doctor-" });
    } catch {
      // The next place may do.
    }
  }
}

/**
 * The core gets an empty store, so it has no interrupted change to unwind in the roots. The broker confines it, as
 * after a change of roots, because this thread must stay free to remove `scratch`.
 */
export async function probeCore(real: UnfencedSetup, abilities: Abilities, scratch: string): Promise<ProbeOutcome> {
  const [store, outside] = [join(scratch, "store"), join(scratch, "outside.txt")];
  Deno.mkdirSync(store);
  Deno.writeTextFileSync(outside, "");
  const launch = planLaunch({ ...real, store: { path: store } }, abilities);
  const canLink = real.machine.os === "linux" && isGranted({ name: "read" }) && isGranted({ name: "write" });
  const link = canLink ? join(store, "link") : undefined;
  if (link) Deno.symlinkSync(outside, link);

  const host: HostService = {
    approve: () => Promise.resolve("unavailable"),
    progress: () => Promise.resolve(),
    realPath: (path) => realPathForCore(path, real.roots, real.machine),
  };
  const broker = abilities.workers ? startBroker(abilities) : undefined;
  const core = broker ? runInWorker(launch, host, broker.control, "broker") : await runOnMainThread(launch, host);
  try {
    return await core.service.probe({ outside, link, onTerminal: Deno.stdin.isTerminal() && Deno.stderr.isTerminal() });
  } finally {
    await core.stop();
    broker?.worker.terminate();
  }
}
