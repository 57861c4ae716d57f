// The entry of a Worker that confines itself and then starts a core. The core cannot do that for itself: its async
// calls would run on threads that are older than the rules.
import type { Launcher } from "../threads/launcher_messages.ts";
import { parentEndpoint, Rpc } from "../threads/rpc.ts";
import { startCoreWorker } from "./core_worker.ts";
import { restrictThread } from "./landlock.ts";

let core: Worker | undefined;

const launcher: Launcher = {
  runCore: (launch, hostPort, brokerPort) =>
    new Promise((onDeath) => {
      if (launch.landlock) restrictThread(launch.landlock);
      core = startCoreWorker(launch, [hostPort, brokerPort], onDeath);
    }),
  stopCore() {
    core?.terminate();
    return Promise.resolve();
  },
};
new Rpc(parentEndpoint(), launcher);
