import { RUNS_FROM_SOURCE } from "../../base/program.ts";
import { holdsEveryPermission } from "../../fence/machine.ts";
import type { Check } from "./check.ts";

/** Says what form of the program this is, and what runs it. */
export function checkRuntime(): Check {
  // Deno reports a V8 version on QuickJS too. Only QuickJS has this global.
  const engine = "InternalError" in globalThis ? "QuickJS" : `V8 ${Deno.version.v8}`;
  return { name: "runtime", state: "ok", detail: `${programForm()}, on Deno ${Deno.version.deno} with ${engine}` };
}

function programForm(): string {
  if (!Deno.build.standalone) return RUNS_FROM_SOURCE ? "the source" : "the bundle";
  return holdsEveryPermission() ? "a compiled binary" : "a jailed binary";
}
