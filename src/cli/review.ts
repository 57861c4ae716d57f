// The `review` command.
import { StartError } from "../base/errors.ts";
import { bestEffort, log } from "../base/log.ts";
import { writeAll } from "../base/write_all.ts";
import { openInBrowser } from "../broker/programs/browser.ts";
import { currentMachine } from "../fence/machine.ts";
import { RootFinder } from "../fence/roots.ts";
import { Session } from "../host/session.ts";
import { onStopSignal } from "../host/signals.ts";
import { isInside } from "../policy/paths.ts";
import { readAssets } from "../web/assets.ts";
import { apiRoutes } from "../web/routes.ts";
import { listen } from "../web/server.ts";
import { adaptForPeople, addRoot, type Invocation, startAuditLog } from "./invocation.ts";

export async function runReview({ settings, words, port = 0, noOpen }: Invocation): Promise<number> {
  for (const word of words) addRoot(settings, word, "write");
  if (settings.roots.length === 0) addRoot(settings, ".", "write");
  const machine = currentMachine();
  const roots = new RootFinder(machine).find(settings.roots);
  for (const { given, problem } of roots) if (problem) throw new StartError(`${given} ${problem}.`);
  adaptForPeople(settings);
  await startAuditLog(settings);

  const server = listen(port, await readAssets());
  // An agent may have put a program of its own in a root.
  const isTrusted = (real: string): boolean => !roots.some((root) => isInside(root.real, real, machine));
  const isOpened = noOpen || await bestEffort("open a browser", () => openInBrowser(server.oneTimeAddress, isTrusted));
  const session = new Session(settings);
  server.serve(apiRoutes(session, roots.map((root) => root.real)));

  const stopped = Promise.withResolvers<number>();
  using _listener = onStopSignal(() => stopped.resolve(0));
  if (!isOpened) log("info", "No browser could be opened. Copy the address into one.");
  await writeAll(Deno.stdout, `Until you press Ctrl-C, the review page is at ${server.address}\n`);
  await stopped.promise;
  await session.interrupt();
  await session.close();
  return 0;
}
