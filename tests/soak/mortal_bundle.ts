// Makes a bundle whose Workers die at set times. Only this copy is changed, so the product needs no switch for it.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { WORKERS } from "../../src/base/program.ts";
import { PROJECT } from "../support/server.ts";

/** The launcher only holds the core, and runs no code of its own after the start. */
export const MORTAL_WORKERS = Object.keys(WORKERS).filter((name) => name !== "launcher_worker");
const DEATH_EVERY_MS = 3000;

/** Runs in the Worker, so it uses nothing from this file. */
function dieAt(name, times) {
  const next = times.find((time) => time > Date.now());
  if (!next) return;
  setTimeout(() => {
    console.error(`soak: ${name} dies`);
    throw new Error("a planned death");
  }, next - Date.now());
}

/** The Workers take turns to die, for `ms` from now. Returns the bundle's entry. */
export function mortalBundle(folder, ms) {
  execFileSync(Deno.execPath(), ["run", "-A", `${PROJECT}scripts/bundle.ts`, folder]);
  const times = Array.from({ length: ms / DEATH_EVERY_MS }, (_, index) => Date.now() + (index + 1) * DEATH_EVERY_MS);
  MORTAL_WORKERS.forEach((name, turn) => {
    const own = times.filter((_, index) => index % MORTAL_WORKERS.length === turn);
    fs.appendFileSync(`${folder}/${name}.js`, `\n(${dieAt})(${JSON.stringify(name)}, ${JSON.stringify(own)});\n`);
  });
  return `${folder}/fencefs.js`;
}
