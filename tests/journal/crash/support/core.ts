// The real core, on this thread, where `withFaults` can reach its calls.
import assert from "node:assert/strict";
import { LIMITS } from "../../../../src/base/limits.ts";
import { setLogLevel } from "../../../../src/base/log.ts";
import { DEFAULT_SETTINGS } from "../../../../src/base/settings.ts";
import { createCore } from "../../../../src/core/core.ts";
import { currentMachine } from "../../../../src/fence/machine.ts";
import { withVolumes } from "../../../../src/policy/volumes.ts";

// Each injected fault would log a warning.
setLogLevel("error");

const machine = currentMachine();
const host = { realPath: () => Promise.resolve(undefined) };
const broker = {
  outerIgnores: () => Promise.resolve({ above: [] }),
  copyAttributes: () => Promise.resolve(true),
  symlink: ({ path, target, toFolder }) =>
    Promise.resolve(Deno.symlinkSync(target, path, { type: toFolder ? "dir" : "file" })),
};

const USUAL_STREAMED_ABOVE = LIMITS.editedFile.value;

export function openCore({ roots, store, settings, streamedAbove = USUAL_STREAMED_ABOVE }, moreOfBroker = {}) {
  LIMITS.editedFile.value = streamedAbove;
  const setup = {
    // The index works on a timer, so its calls would come at a different point in each run.
    settings: { ...DEFAULT_SETTINGS, shell: true, index: "off", ...settings },
    machine,
    roots: roots.map((real) => ({ given: real, real, access: "write" })),
    store: { path: store },
    fences: { denoPermissions: false, landlock: false, networkAllowed: false, notes: [] },
    serverId: "crash-test",
    appliedChanges: new Int32Array(new SharedArrayBuffer(4)),
  };
  const core = createCore({ ...setup, machine: withVolumes(setup) }, host, { ...broker, ...moreOfBroker });
  const call = async (tool, args) => {
    const reply = await core.call({ id: 1, tool, args, wantsProgress: false });
    return reply.isError ? JSON.parse(reply.content[0].text) : { data: reply.structuredContent };
  };
  const ok = async (tool, args) => {
    const { error, data } = await call(tool, args);
    assert.equal(error, undefined, `${tool}: ${JSON.stringify(error)}`);
    return data;
  };
  return { call, ok, cancelAll: core.cancelAll, [Symbol.asyncDispose]: core.close };
}

/** A core that has recovered and made the `before` calls. */
export async function preparedCore(place, before = []) {
  const core = openCore(place);
  await core.ok("list_allowed_directories", {});
  for (const call of before) await core.ok(...call);
  return core;
}
