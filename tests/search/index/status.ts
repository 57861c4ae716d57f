import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

export const NO_INDEX = Deno.build.os !== "linux";

export async function indexStatus(server) {
  return (await server.ok("server_info", {})).data.index;
}

/** Makes a search, which starts the index, and waits for it. */
export async function untilReady(server) {
  await server.ok("search_files", { pattern: "*.none" });
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(50)) {
    const { state, reason } = await indexStatus(server);
    assert.notEqual(state, "off", reason);
    if (state === "ready") return;
  }
  assert.fail("the index did not become ready");
}
