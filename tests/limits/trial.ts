// Runs one limit's case, just past the limit or just inside it.
//
// A case has:
//   prepare(scene, size, extras)  Makes an input of that size, in the limit's unit. Returns `call`, as [tool, args], and
//                                 may return `start`, the server's options, and `bytes`, the size of the input, or a
//                                 function that gives it after the call.
//                                 `extras` has `isPast`, `cleanup` (an AsyncDisposableStack) and `github`.
//   run(scene, size, extras)      In place of `prepare`, where one call cannot meet the limit. Returns `isHeld` and `pid`.
//   shows(result, scene)          Whether the limit was met. Default: the error code that the table gives.
//   margin                        How far from the limit both sizes lie, where an input cannot be sized exactly.
//   slow                          Even the run past the limit is too slow for the ordinary suite.
//   failsInside                   The error code of the run inside the limit, if no such call can succeed.
//   register, posix               Stand in for `scenario`, and its option.
import assert from "node:assert/strict";
import fs from "node:fs";
import { LIMITS } from "../../src/base/limits.ts";
import { scenario } from "../support/scenario.ts";
import { ARCHIVE_CASES } from "./cases/archives.ts";
import { CALL_CASES } from "./cases/calls.ts";
import { CHANGING_CASES } from "./cases/changing.ts";
import { DOCUMENT_CASES } from "./cases/documents.ts";
import { FLOW_CASES } from "./cases/flow.ts";
import { READING_CASES } from "./cases/reading.ts";
import { SERVICE_CASES } from "./cases/services.ts";

export const CASES = {
  ...ARCHIVE_CASES,
  ...CALL_CASES,
  ...DOCUMENT_CASES,
  ...FLOW_CASES,
  ...READING_CASES,
  ...CHANGING_CASES,
  ...SERVICE_CASES,
};

/** Registers a test of one side of a limit. `judge` gets the call's milliseconds, the input's bytes and the server. */
export function limitTest(name, side, judge = () => {}) {
  const [limit, { prepare, run, shows, margin = 0, failsInside, register = scenario, posix }] = [
    LIMITS[name],
    CASES[name],
  ];
  const isPast = side === "past";
  register(`${name}: just ${side} ${limit.text}`, { start: false, posix }, async (scene, github) => {
    await using cleanup = new AsyncDisposableStack();
    const size = isPast ? limit.value + margin + 1 : limit.value - margin;
    const inputBytes = limit.unit === "bytes" ? size : 0;
    if (run) {
      const { isHeld, pid } = await run(scene, size, { isPast, cleanup });
      assert.equal(isHeld, isPast);
      return judge({ ms: 0, bytes: inputBytes, pid });
    }
    const prepared = await prepare(scene, size, { isPast, cleanup, github });
    if (!github) await scene.start(prepared.start);

    const before = listing(scene);
    const started = performance.now();
    const result = await scene.call(...prepared.call, { timeout: 120_000 });
    const ms = performance.now() - started;

    const said = result.text.slice(0, 400);
    const code = /^[A-Z_]{2,}/.exec(limit.past)?.[0];
    assert.equal(Boolean(shows ? shows(result, scene) : result.error?.code === code), isPast, said);
    assert.equal(result.error?.code, isPast ? code : failsInside, said);
    if (isPast && code) {
      assert.ok(result.error.hint, said);
      assert.deepEqual(listing(scene), before, "a refused call changed files");
    }
    await scene.ok("list_allowed_directories");
    const { bytes = inputBytes } = prepared;
    judge({ ms, bytes: typeof bytes === "function" ? bytes() : bytes, pid: scene.server.transport.pid });
  });
}

/** Names, sizes and times. A snapshot would read gigabytes. */
function listing({ root, at }) {
  return fs.readdirSync(root).filter((name) => name !== ".git").map((name) => {
    const { size, mtimeMs } = fs.lstatSync(at(name));
    return [name, size, mtimeMs];
  });
}
