// The entry of the core's Worker.
import process from "node:process";
import { Job } from "../job.ts";
import { type Boxes, Mailbox } from "../mailbox.ts";
import type { BrokerService, CoreService, CoreSetup, HostService } from "../messages.ts";
import { parentEndpoint, Rpc } from "../rpc.ts";

// Reading the real one throws here, which breaks libraries as they load. Hence the late import below.
Object.defineProperty(process, "env", { value: {} });

parentEndpoint().onmessage = (
  { data: [setup, boxes], ports: [hostPort, brokerPort] }: MessageEvent<[CoreSetup, Boxes]>,
) => {
  const broker = new Rpc<BrokerService>(brokerPort);
  const core = import("./core.ts").then(({ createCore }) => createCore(setup, host.remote, broker.remote));
  let closed = false;
  const service: CoreService = {
    call: async (request) => (await core).call(request),
    listTools: async () => (await core).listTools(),
    probe: async (request) => (await core).probe(request),
    cancel: async (callId) => (await core).cancel(callId),
    async close() {
      closed = true;
      await (await core).close();
    },
  };
  const mailbox = new Mailbox(hostPort, boxes, {
    patienceMs: () => host.openCalls === 0 && !closed ? Infinity : 0,
    awakeMs: 0,
  });
  const host: Rpc<HostService> = new Rpc(mailbox, service);

  Job.pause = async (): Promise<void> => {
    const { receiveMessageOnPort } = await import("node:worker_threads");
    for (const port of [hostPort, brokerPort]) {
      for (let waiting; (waiting = receiveMessageOnPort(port as never));) {
        port.onmessage?.({ data: waiting.message } as MessageEvent);
      }
    }
    await new Promise((resolve) => setImmediate(resolve));
  };
};
