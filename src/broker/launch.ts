import { startWorker } from "../base/program.ts";
import type { CoreSetup } from "../threads/core_messages.ts";
import type { LandlockRules } from "./landlock.ts";

/** One core, and the fences to put around it. */
export interface Launch {
  setup: CoreSetup;
  permissions: Deno.PermissionOptions;
  landlock?: LandlockRules;
}

/** Starts a core away from the main thread, whose own Landlock rules can never be widened. */
export interface Launcher {
  /** Settles only if the core dies or cannot start, and then with the reason. */
  runCore(launch: Launch, hostPort: MessagePort, brokerPort: MessagePort): Promise<string>;
  stopCore(): Promise<void>;
}

/** Starts the core's Worker. It inherits the Landlock rules of the calling thread. */
export function startCoreWorker(
  { setup, permissions }: Launch,
  ports: [host: MessagePort, broker: MessagePort],
  onDeath: (reason: string) => void,
): Worker {
  const worker = startWorker("core_worker", permissions, onDeath);
  worker.postMessage(setup, ports);
  return worker;
}
