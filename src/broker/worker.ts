// The entry of the broker's Worker, which is outside both fences.
import { startWorker } from "../base/program.ts";
import type { BrokerControl, Launcher } from "../threads/launcher_messages.ts";
import { parentEndpoint, Rpc } from "../threads/rpc.ts";
import { createBrokerService } from "./service.ts";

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
  prepareStore: async (path) => (await import("./files/store_folder.ts")).prepareStore(path),
  stopPrograms: async () => (await import("./programs/run.ts")).stopPrograms(),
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
