// The entry of the broker's Worker, which is outside both fences.
import { startWorker } from "../base/program.ts";
import type { StoreLocation } from "../threads/core_messages.ts";
import { parentEndpoint, Rpc } from "../threads/rpc.ts";
import type { Launcher } from "./launch.ts";
import type { Scope } from "./scope.ts";
import { createBrokerService } from "./service.ts";

/** What the main thread asks of the broker. A core's port serves none of it. */
export interface BrokerControl extends Launcher {
  /** Answers a new core on `port`, and stops answering the one before. */
  serveCore(scope: Scope, port: MessagePort): Promise<void>;
  /** Makes the store's folder again, which the main thread's Landlock rules forbid. */
  prepareStore(path: string): Promise<StoreLocation>;
  /** Kills the programs that are still running for a core that has ended. */
  stopPrograms(): Promise<void>;
}

const LAUNCHER_PERMISSIONS = { read: "inherit", write: "inherit", ffi: "inherit" } as const;

let corePort: MessagePort | undefined;
let launcher: { worker: Worker; rpc: Rpc<Launcher> } | undefined;

const control: BrokerControl = {
  serveCore(scope, port) {
    corePort?.close();
    corePort = port;
    new Rpc(port, createBrokerService(scope));
    return Promise.resolve();
  },
  prepareStore: async (path) => (await import("./store_folder.ts")).prepareStore(path),
  stopPrograms: async () => (await import("./run.ts")).stopPrograms(),
  runCore(launch, hostPort, brokerPort) {
    const permissions = launch.permissions === "inherit" ? "inherit" : LAUNCHER_PERMISSIONS;
    const worker = startWorker("launcher_worker", permissions, (reason) => rpc.abandon(new Error(reason)));
    const rpc: Rpc<Launcher> = new Rpc(worker);
    launcher = { worker, rpc };
    return rpc.remote.runCore(launch, hostPort, brokerPort);
  },
  async stopCore() {
    const stopping = launcher;
    launcher = undefined;
    await stopping?.rpc.remote.stopCore().finally(() => stopping.worker.terminate());
  },
};
new Rpc(parentEndpoint(), control);
