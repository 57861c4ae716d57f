// The entry of the core's Worker.
import process from "node:process";
import { setLogLevel } from "../base/log.ts";
import type { BrokerService } from "../threads/broker_messages.ts";
import { useComputeWorkers } from "../threads/compute.ts";
import type { ComputeHost } from "../threads/compute_messages.ts";
import type { CoreService, CoreSetup, HostService } from "../threads/core_messages.ts";
import { parentEndpoint, Rpc } from "../threads/rpc.ts";

// Reading the real one throws here, which breaks libraries as they load. Hence the late import below.
Object.defineProperty(process, "env", { value: {} });

parentEndpoint().onmessage = ({ data: setup, ports: [hostPort, brokerPort] }: MessageEvent<CoreSetup>) => {
  setLogLevel(setup.settings.logLevel);
  const broker = new Rpc<BrokerService>(brokerPort);
  const core = import("./core.ts").then(({ createCore }) => createCore(setup, host.remote, broker.remote));
  // Each waits for the same promise, so requests reach the core in the order in which they came.
  const service: CoreService = {
    call: async (request) => (await core).call(request),
    listTools: async () => (await core).listTools(),
    probe: async (request) => (await core).probe(request),
    cancel: async (callId) => (await core).cancel(callId),
    cancelAll: async () => (await core).cancelAll(),
    close: async () => (await core).close(),
  };
  const host: Rpc<HostService & ComputeHost> = new Rpc(hostPort, service);
  useComputeWorkers(host.remote);
};
