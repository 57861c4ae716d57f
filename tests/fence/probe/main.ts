// Serves a real Fence on stdio, one JSON message per line. Its argument is the settings that differ from the defaults.
import process from "node:process";
import { createInterface } from "node:readline";
import { DEFAULT_SETTINGS } from "../../../src/base/settings.ts";
import { Fence } from "../../../src/fence/fence.ts";
import { Rpc } from "../../../src/threads/rpc.ts";

const endpoint = { postMessage: (message) => console.log(JSON.stringify(message)) };
const { remote: test } = new Rpc(endpoint, {
  setRoots: (roots) => fence.setRoots(roots),
  call: (request) => fence.call(request),
  cancel: (id) => fence.cancel(id),
  holds: (name) => Deno.permissions.querySync({ name }).state === "granted",
});
const fence = new Fence({ ...DEFAULT_SETTINGS, ...JSON.parse(Deno.args[0]) }, test);
for await (const line of createInterface({ input: process.stdin })) endpoint.onmessage({ data: JSON.parse(line) });
await fence.close();
