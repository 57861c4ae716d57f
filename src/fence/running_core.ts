// Starts the broker, and a core: on the main thread, in a Worker of the main thread, or under the broker.
import { messageOf } from "../base/errors.ts";
import { startWorker } from "../base/program.ts";
import type { CoreService, HostService } from "../threads/core_messages.ts";
import type { BrokerControl, Launch } from "../threads/launcher_messages.ts";
import { Rpc } from "../threads/rpc.ts";
import { type Abilities, brokerPermissions } from "./abilities.ts";
import { computeWorkers } from "./compute_workers.ts";
import { startCoreWorker } from "./core_worker.ts";

export interface Broker {
  worker: Worker;
  control: BrokerControl;
}

export function startBroker(abilities: Abilities): Broker {
  const onDeath = (reason: string): void => rpc.abandon(new Error(`the broker stopped: ${reason}`));
  const worker = startWorker("broker_worker", brokerPermissions(abilities), onDeath);
  const rpc: Rpc<BrokerControl> = new Rpc(worker);
  return { worker, control: rpc.remote };
}

export interface RunningCore {
  /** Its calls reject if the core dies. */
  service: CoreService;
  alive: boolean;
  /** Closes the store and ends the core. Call it when no call is running. */
  stop(): Promise<void>;
}

let lastCoreId = 0;

/** A core in a Worker. If the main thread is its parent, it gets that thread's Landlock rules and not `launch`'s. */
export function runInWorker(
  launch: Launch,
  host: HostService,
  broker: BrokerControl,
  parent: "main" | "broker",
): RunningCore {
  const coreId = ++lastCoreId;
  const toHost = new MessageChannel();
  const toBroker = new MessageChannel();
  const compute = computeWorkers();
  const rpc = new Rpc<CoreService>(toHost.port1, { ...host, ...compute.host });
  const onDeath = (reason: unknown): void => {
    core.alive = false;
    rpc.abandon(new Error(messageOf(reason)));
  };

  broker.serveCore(coreId, launch.setup, toBroker.port1).catch(onDeath);
  const worker = parent === "main" ? startCoreWorker(launch, [toHost.port2, toBroker.port2], onDeath) : undefined;
  if (!worker) broker.runCore(coreId, launch, toHost.port2, toBroker.port2).then(onDeath, onDeath);

  const core: RunningCore = {
    service: rpc.remote,
    alive: true,
    async stop() {
      // Either may be dead already, and then there is nothing left to close.
      await rpc.remote.close().catch(() => {});
      worker?.terminate();
      await broker.releaseCore(coreId).catch(() => {});
      compute.stopAll();
      toHost.port1.close();
      rpc.abandon(new Error("the core was stopped"));
    },
  };
  return core;
}

/** A core on this thread, for when Deno's flags allow no Worker. */
export async function runOnMainThread({ setup }: Launch, host: HostService): Promise<RunningCore> {
  const { createCore } = await import("../core/core.ts");
  const { createBrokerService } = await import("../broker/service.ts");
  const service = createCore(setup, host, createBrokerService(setup));
  return { service, alive: true, stop: () => service.close() };
}
