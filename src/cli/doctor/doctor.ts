// The `doctor` command.
import type { Machine, Root } from "../../base/machine.ts";
import { RUNS_FROM_SOURCE } from "../../base/program.ts";
import { VERSION } from "../../base/version.ts";
import { writeAll } from "../../base/write_all.ts";
import { findAbilities } from "../../fence/abilities.ts";
import { currentMachine, holdsEveryPermission } from "../../fence/machine.ts";
import { planLaunch, type UnfencedSetup } from "../../fence/plan_launch.ts";
import { RootFinder } from "../../fence/roots.ts";
import { isOnWindowsVolume } from "../../policy/paths.ts";
import { addRoot, type Invocation } from "../invocation.ts";
import { paint } from "../terminal.ts";
import type { Check } from "./check.ts";
import { checkFences } from "./fences.ts";
import { checkAuditLog } from "./folders.ts";
import { makeScratchFolder } from "./probe_core.ts";
import { checkProgram, checkRipgrep } from "./programs.ts";
import { checkRules } from "./rules.ts";
import { checkIndex, indexStatusOf } from "./search_index.ts";
import { checkStore, findStore } from "./store.ts";
import { checkTools } from "./tools.ts";

const ACCESS = { write: "read and write", ask: "changed only with approval", read: "read only" };
const COLOURS = { ok: "green", off: "yellow", broken: "red" } as const;

export async function runDoctor({ settings, words, json }: Invocation): Promise<number> {
  for (const word of words) addRoot(settings, word, "write");
  if (settings.roots.length === 0) addRoot(settings, ".", "write");
  const machine = currentMachine();
  const place = { settings, machine, roots: new RootFinder(machine).find(settings.roots) };
  const setup = {
    ...place,
    store: findStore(place),
    serverId: crypto.randomUUID(),
    appliedChanges: new Int32Array(new SharedArrayBuffer(4)),
  };
  const index = indexStatusOf(setup);
  const checks = [...await examine(setup), checkIndex(index)];
  const ok = checks.every(({ state }) => state !== "broken");
  await writeAll(
    Deno.stdout,
    json ? `${JSON.stringify({ version: VERSION, ok, checks, index }, null, 2)}\n` : asText(checks),
  );
  return ok ? 0 : 1;
}

async function examine(setup: UnfencedSetup): Promise<Check[]> {
  const { settings, machine, roots } = setup;
  const abilities = findAbilities(setup);
  const scratch = makeScratchFolder(setup);
  try {
    const [fences, ...programs] = await Promise.all([
      checkFences(setup, abilities, scratch),
      checkProgram("git", setup),
      checkProgram("gh", setup),
      checkRipgrep(setup, scratch),
    ]);
    const rootChecks = planLaunch(setup, abilities).setup.roots.map((root) => checkRoot(root, settings.readonly));
    return [
      checkRuntime(),
      ...rootChecks,
      ...checkRules(setup),
      ...fences,
      ...await checkStore(setup),
      ...checkAuditLog(setup),
      ...checkTools(settings),
      ...programs,
      checkWsl(machine, roots),
    ];
  } finally {
    if (scratch) Deno.removeSync(scratch, { recursive: true });
  }
}

function checkRoot({ given, real, access, problem }: Root, readonly: boolean): Check {
  if (problem) return { name: "root", state: "broken", detail: `${given} ${problem}` };
  const place = real === given ? given : `${given} (really ${real})`;
  return { name: "root", state: "ok", detail: `${place}: ${ACCESS[readonly ? "read" : access]}` };
}

function checkWsl(machine: Machine, roots: Root[]): Check {
  if (!machine.wslDistro) return { name: "wsl", state: "ok", detail: "not running inside WSL" };
  const across = roots.filter(({ real }) => isOnWindowsVolume(real, machine)).map(({ given }) => given);
  const note = across.length > 0 ? `; on a Windows drive, which is slower from here: ${across.join(", ")}` : "";
  return { name: "wsl", state: "ok", detail: `inside ${machine.wslDistro}${note}` };
}

function asText(checks: Check[]): string {
  const lines = checks.map(({ name, state, detail }) => {
    const mark = paint(COLOURS[state], state.padEnd(6));
    return `${mark}  ${name.padEnd(11)}  ${detail.replace(/\p{Cc}+/gu, " ")}\n`;
  });
  const broken = new Set(checks.filter(({ state }) => state === "broken").map(({ name }) => name));
  const verdict = broken.size === 0 ? "Nothing is broken." : `Broken: ${[...broken].join(", ")}.`;
  return `fencefs ${VERSION} on ${Deno.build.os} ${Deno.build.arch}\n\n${lines.join("")}\n${verdict}\n`;
}

/** Says what form of the program this is, and what runs it. */
function checkRuntime(): Check {
  // Deno reports a V8 version on QuickJS too. Only QuickJS has this global.
  const engine = "InternalError" in globalThis ? "QuickJS" : `V8 ${Deno.version.v8}`;
  return { name: "runtime", state: "ok", detail: `${programForm()}, on Deno ${Deno.version.deno} with ${engine}` };
}

function programForm(): string {
  if (!Deno.build.standalone) return RUNS_FROM_SOURCE ? "the source" : "the bundle";
  return holdsEveryPermission() ? "a compiled binary" : "a jailed binary";
}
