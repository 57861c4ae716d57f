// Where the program's own files are, from source and in the bundle, whose files share one folder.

/** Each Worker's name in the bundle, and its source. */
export const WORKERS = {
  core_worker: "src/core/worker.ts",
  compute_worker: "src/core/compute_worker.ts",
  broker_worker: "src/broker/worker.ts",
  launcher_worker: "src/fence/launcher_worker.ts",
} as const;

export const RUNS_FROM_SOURCE: boolean = import.meta.url.endsWith(".ts");
export const PROGRAM_FOLDER: URL = new URL(RUNS_FROM_SOURCE ? "../../" : "./", import.meta.url);

/** By default V8 lets each thread keep 64 MB for new objects. bin/fencefs.js and the start task repeat this flag. */
export const HEAP_FLAG = "--v8-flags=--max-semi-space-size=8";
/** What `deno run` needs for the bundle, besides permissions. */
export const BUNDLE_FLAGS: readonly string[] = ["--no-config", "--unstable-worker-options", HEAP_FLAG];

/** Starts one of the program's Workers. An uncaught error ends that Worker only, and is passed to `onDeath`. */
export function startWorker(
  name: keyof typeof WORKERS,
  permissions: Deno.PermissionOptions,
  onDeath: (reason: string) => void,
): Worker {
  const entry = new URL(RUNS_FROM_SOURCE ? WORKERS[name] : `${name}.js`, PROGRAM_FOLDER);
  const worker = new Worker(entry, { type: "module", name, deno: { permissions } });
  worker.onerror = (event) => {
    event.preventDefault();
    onDeath(event.message);
  };
  return worker;
}
