import type { Settings } from "../settings.ts";
import { Session } from "./session.ts";

/** A change that is cut short after this is rolled back at the next start. */
const CLOSING_MS = 2000;

/**
 * Serves one client on stdin and stdout. Resolves when the client has gone or the process is told to stop.
 * @throws {StartError} If the fences cannot be raised.
 */
export async function serveStdio(settings: Settings): Promise<void> {
  const session = new Session(settings);
  const terminated = new Promise<void>((resolve) => {
    if (Deno.build.os !== "windows") Deno.addSignalListener("SIGTERM", resolve);
  });
  // Imported only now, so that the core boots on its own thread meanwhile.
  const { runServer } = await import("./server.ts");
  await Promise.race([runServer(session), terminated, session.roots.failure.then((error) => Promise.reject(error))]);
  await Promise.race([session.close(), new Promise((resolve) => setTimeout(resolve, CLOSING_MS))]);
}
