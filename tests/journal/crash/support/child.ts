import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { PROJECT } from "../../../support/server.ts";

/** The call that would make a change with no leftovers stand: every file is written, and nothing is settled. */
export const LAST_MOMENT = "DELETE FROM unfinished";

/** Starts victim.ts on its orders. */
export function startVictim(orders) {
  const script = fileURLToPath(import.meta.resolve("./victim.ts"));
  const child = spawn(Deno.execPath(), ["run", "-A", "--config", `${PROJECT}deno.json`, script], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  child.stdin.end(JSON.stringify(orders));
  const ended = once(child, "exit");
  const stop = async () => {
    child.kill("SIGKILL");
    await ended;
  };
  return { child, ended, reached: Promise.race([once(child.stdout, "data"), ended]), [Symbol.asyncDispose]: stop };
}

export async function crash(orders) {
  const [, signal] = await startVictim(orders).ended;
  assert.equal(signal, "SIGKILL", `the change ended before ${orders.at}`);
}
