import { startWorker } from "../base/program.ts";
import type { Launch } from "../threads/launcher_messages.ts";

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
