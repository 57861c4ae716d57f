// The entry of the core's Worker.
import process from "node:process";
import { Job } from "../job.ts";
import type { BrokerService, CoreService, CoreSetup, HostService } from "../messages.ts";
import { parentEndpoint, Rpc } from "../rpc.ts";

// Reading the real one throws here, which breaks libraries as they load. Hence the late import below.
Object.defineProperty(process, "env", { value: {} });

parentEndpoint().onmessage = ({ data, ports: [hostPort, brokerPort] }: MessageEvent<CoreSetup>) => {
  const broker = new Rpc<BrokerService>(brokerPort);
  const core = import("./core.ts").then(({ createCore }) => createCore(data, host.remote, broker.remote));
  const service: CoreService = {
    call: async (request) => (await core).call(request),
    probe: async (request) => (await core).probe(request),
    cancel: async (callId) => (await core).cancel(callId),
    close: async () => (await core).close(),
  };
  const host: Rpc<HostService> = new Rpc(hostPort, service);

  Job.pause = async (): Promise<void> => {
    const { receiveMessageOnPort } = await import("node:worker_threads");
    for (const [port, rpc] of [[hostPort, host], [brokerPort, broker]] as const) {
      for (let waiting; (waiting = receiveMessageOnPort(port as never));) rpc.receive(waiting.message);
    }
    await new Promise((resolve) => setImmediate(resolve));
  };
};
