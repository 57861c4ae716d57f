// The entry of the broker's Worker, which is outside both fences.
// The main thread is confined once this one has started, and could not start another. So an uncaught error does not end
// this thread: it replaces the services in it.
import { bestEffort, logBug } from "../base/log.ts";
import { startWorker } from "../base/program.ts";
import type { BrokerControl, Launcher } from "../threads/launcher_messages.ts";
import { parentEndpoint, Rpc } from "../threads/rpc.ts";
import { RestartingService } from "./restarting.ts";
import { keepHeapTrimmed } from "./trim_heap.ts";

const LAUNCHER_PERMISSIONS = { read: "inherit", write: "inherit", ffi: "inherit" } as const;

/** By the core's id. While one core replaces another there are two. */
const served = new Map<number, { port: MessagePort; service: RestartingService }>();
const launchers = new Map<number, { worker: Worker; rpc: Rpc<Launcher> }>();

async function stopPrograms(): Promise<void> {
  (await import("./programs/run.ts")).stopPrograms();
}

function restart(event: Event, error: unknown): void {
  event.preventDefault();
  logBug(error);
  for (const { service } of served.values()) service.restart();
  bestEffort("stop the broker's programs", stopPrograms);
}

addEventListener("error", (event) => restart(event, event.error));
addEventListener("unhandledrejection", (event) => restart(event, event.reason));

const control: BrokerControl = {
  serveCore(coreId, scope, port) {
    const service = new RestartingService(scope);
    served.set(coreId, { port, service });
    new Rpc(port, service.requests);
    return Promise.resolve();
  },
  prepareStore: async (path) => (await import("./files/store_folder.ts")).prepareStore(path),
  runCore(coreId, launch, hostPort, brokerPort) {
    const permissions = launch.permissions === "inherit" ? "inherit" : LAUNCHER_PERMISSIONS;
    const worker = startWorker("launcher_worker", permissions, (reason) => rpc.abandon(new Error(reason)));
    const rpc: Rpc<Launcher> = new Rpc(worker);
    launchers.set(coreId, { worker, rpc });
    return rpc.remote.runCore(launch, hostPort, brokerPort);
  },
  async releaseCore(coreId) {
    const launcher = launchers.get(coreId);
    launchers.delete(coreId);
    served.get(coreId)?.port.close();
    served.get(coreId)?.service.stop();
    served.delete(coreId);
    if (served.size === 0) await stopPrograms();
    await launcher?.rpc.remote.stopCore().finally(() => launcher.worker.terminate());
  },
};
new Rpc(parentEndpoint(), control);
keepHeapTrimmed();
