// Locks between processes. A server locks each of its writable roots exclusively and every folder above them shared,
// so two servers wait for each other only if one's root holds the other's.
import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { Machine } from "../../base/machine.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { writeUnsynced } from "../../disk/changing/files.ts";
import { type LockMode, tryLock } from "../../disk/changing/lock.ts";
import { unlessAbsent } from "../../disk/failure.ts";
import { list, readBytes } from "../../disk/reading.ts";
import type { JournalPaths } from "../../policy/journal_paths.ts";
import { isInside, withAncestors } from "../../policy/paths.ts";
import { sha256 } from "../../text/hash.ts";
import type { Job } from "../../threads/job.ts";
import { overlap } from "../scope.ts";

const LONGEST_RETRY_MS = 25;
const HOLDER = ".holder";

/** Waits for a lock, with progress, until the job is cancelled or the time is up. `holder` says who is in the way. */
export async function waitForLock(
  file: AllowedPath,
  mode: LockMode,
  job: Job,
  holder = (): string => "Another fencefs process is using the whole store",
): Promise<Disposable> {
  const start = performance.now();
  for (let delay = 1;; delay = Math.min(delay * 2, LONGEST_RETRY_MS)) {
    const lock = tryLock(file, mode);
    if (lock) return lock;
    const waited = performance.now() - start;
    if (waited > LIMITS.lockWait.value) throw new ToolError("LOCKED", `${holder()}.`, "Try again shortly.");
    // Below 1, so that the work which follows can count from there.
    job.report({ progress: waited / (LIMITS.lockWait.value + 1), message: "waiting for another fencefs process" });
    await new Promise((resolve) => setTimeout(resolve, delay));
    await job.yieldIfDue();
  }
}

/** The locks that one server takes for each change. */
export class RootLocks {
  readonly #wanted: { folder: string; file: AllowedPath; mode: LockMode }[];

  constructor(roots: string[], private readonly paths: JournalPaths, private readonly machine: Machine) {
    const outermost = roots.filter((root) =>
      !roots.some((other) => other.length < root.length && isInside(other, root, machine))
    );
    const byName = new Map<string, { folder: string; mode: LockMode }>();
    for (const folder of outermost.flatMap((root) => withAncestors(root, machine))) {
      byName.set(nameOf(folder), { folder, mode: "shared" });
    }
    for (const folder of outermost) byName.set(nameOf(folder), { folder, mode: "exclusive" });
    // Every process takes them in one order, outermost first, so none can deadlock.
    this.#wanted = [...byName].sort(([a, x], [b, y]) => x.folder.length - y.folder.length || (a < b ? -1 : 1))
      .map(([name, lock]) => ({ ...lock, file: paths.inStore("locks", name) }));
  }

  /** The store's own lock comes first, shared, so that a migration can shut everyone out. */
  async take(job: Job): Promise<Disposable> {
    using held = new DisposableStack();
    held.use(await waitForLock(this.paths.inStore("lock"), "shared", job));
    for (const { folder, file, mode } of this.#wanted) {
      held.use(await waitForLock(file, mode, job, () => this.#describeHolder(folder)));
      if (mode === "exclusive") this.#recordHolder(folder);
    }
    return held.move();
  }

  /** Leaves our process id beside the lock. Windows lets nobody read the locked file itself. */
  #recordHolder(folder: string): void {
    const name = nameOf(folder) + HOLDER;
    const holder = `${Deno.pid} ${folder}`;
    try {
      if (this.#read(name) !== holder) {
        writeUnsynced(this.paths.inStore("locks", name), new TextEncoder().encode(holder));
      }
    } catch {
      // It only improves a message, so a full disk must not stop an undo here.
    }
  }

  #describeHolder(wanted: string): string {
    for (const { name } of list(this.paths.inStore("locks")).filter(({ name }) => name.endsWith(HOLDER))) {
      const [, pid, folder] = /^(\d+) (.+)$/s.exec(this.#read(name) ?? "") ?? [];
      if (!folder || !overlap(folder, wanted, this.machine)) continue;
      using free = tryLock(this.paths.inStore("locks", nameOf(folder)), "shared");
      if (!free) return `The fencefs process ${pid} is in the middle of a change in ${folder}`;
    }
    return `Another fencefs process is in the middle of a change in ${wanted}`;
  }

  #read(name: string): string | undefined {
    return unlessAbsent(() => new TextDecoder().decode(readBytes(this.paths.inStore("locks", name))));
  }
}

/** Letter case is ignored on every volume: a false match only adds a wait. */
function nameOf(folder: string): string {
  return sha256(new TextEncoder().encode(folder.normalize().toLowerCase())).slice(0, 16);
}
