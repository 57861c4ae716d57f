import type { Settings } from "../base/settings.ts";
import { Session } from "../host/session.ts";
import { CLOSING_MS, onStopSignal } from "../host/signals.ts";

/**
 * Serves one client on stdin and stdout. Resolves when the client has gone or the process is told to stop.
 * @throws {StartError} If the fences cannot be raised.
 */
export async function serveStdio(settings: Settings): Promise<void> {
  const session = new Session(settings);
  const terminated = new Promise((resolve) => onStopSignal(resolve));
  // Imported only now, so that the core boots on its own thread meanwhile.
  const { runServer } = await import("./server.ts");
  await Promise.race([runServer(session), terminated, session.roots.failure.then((error) => Promise.reject(error))]);
  await session.interrupt();
  await Promise.race([session.close(), new Promise((resolve) => setTimeout(resolve, CLOSING_MS))]);
}
