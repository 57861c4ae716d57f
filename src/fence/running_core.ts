// The three places where a core can run, behind one handle.
import { messageOf } from "../base/errors.ts";
import type { CoreService, HostService } from "../threads/core_messages.ts";
import type { BrokerControl, Launch } from "../threads/launcher_messages.ts";
import { Rpc } from "../threads/rpc.ts";
import { startCoreWorker } from "./core_worker.ts";

export interface RunningCore {
  /** Its calls reject if the core dies. */
  service: CoreService;
  alive: boolean;
  /** Closes the store and ends the core. Call it when no call is running. */
  stop(): Promise<void>;
}

/** A core in a Worker. If the main thread is its parent, it gets that thread's Landlock rules and not `launch`'s. */
export function runInWorker(
  launch: Launch,
  host: HostService,
  broker: BrokerControl,
  parent: "main" | "broker",
): RunningCore {
  const toHost = new MessageChannel();
  const toBroker = new MessageChannel();
  const rpc = new Rpc<CoreService>(toHost.port1, host);
  const onDeath = (reason: unknown): void => {
    core.alive = false;
    rpc.abandon(new Error(messageOf(reason)));
  };

  broker.serveCore(launch.setup, toBroker.port1).catch(onDeath);
  const worker = parent === "main" ? startCoreWorker(launch, [toHost.port2, toBroker.port2], onDeath) : undefined;
  if (!worker) broker.runCore(launch, toHost.port2, toBroker.port2).then(onDeath, onDeath);

  const core: RunningCore = {
    service: rpc.remote,
    alive: true,
    async stop() {
      // Either may be dead already, and then there is nothing left to close.
      await rpc.remote.close().catch(() => {});
      if (worker) worker.terminate();
      else await broker.stopCore().catch(() => {});
      await broker.stopPrograms().catch(() => {});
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
