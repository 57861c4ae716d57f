// The shipped file is never run: it may lie in a writable root, inside a compiled binary, or have lost its mode.
// Its verified bytes are copied to the store, which no tool can reach.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { isGranted } from "../../base/permissions.ts";
import { PROGRAM_FOLDER, RUNS_FROM_SOURCE } from "../../base/program.ts";
import { sha256 } from "../../text/hash.ts";
import { cachedPlaces } from "../assets/deno_cache.ts";
import { readShipped } from "../assets/shipped.ts";
import type { Scope } from "../scope.ts";
import { type Build, BUILDS, PACKAGE_VERSION, readVerified } from "./builds.ts";

/** The copy's stamp when its bytes were last checked. */
let verifiedStamp: string | undefined;

/** The path of a verified ripgrep. Ask just before each run. Throws with the reason if there is none. */
export async function verifiedRipgrep(scope: Scope): Promise<string> {
  const { settings, store } = scope;
  const build = BUILDS.get(Deno.build.target);
  if (settings.ripgrep === "off") throw new Error("--ripgrep=off was given");
  if (!isGranted({ name: "run" })) throw new Error("running it needs Deno's -A flag");
  if (!build) throw new Error(`there is no build of it for ${Deno.build.target}`);
  if (store.problem) throw new Error(`it is run from the store, which ${store.problem}`);

  const copy = join(store.path, `${build.sha256.slice(0, 12)}-${build.file}`);
  if (verifiedStamp !== undefined && verifiedStamp === stampOf(copy)) return copy;
  if (!isSound(copy, build)) {
    install(await shippedBytes(build, scope), copy);
    if (!isSound(copy, build)) throw new Error(`its copy at ${copy} changed after it was written`);
  }
  return copy;
}

function isSound(copy: string, build: Build): boolean {
  const stamp = stampOf(copy);
  verifiedStamp = stamp !== undefined && readVerified(copy, build) ? stamp : undefined;
  return verifiedStamp !== undefined;
}

/** Changes whenever the file does. Undefined unless it is a regular file that may be run. */
function stampOf(path: string): string | undefined {
  try {
    const { isFile, mode, dev, ino, size, mtime, ctime } = Deno.lstatSync(path);
    const mayRun = Deno.build.os === "windows" || (mode! & 0o100) !== 0;
    return isFile && mayRun ? JSON.stringify([dev, ino, size, mtime, ctime]) : undefined;
  } catch {
    return undefined;
  }
}

async function shippedBytes(build: Build, scope: Scope): Promise<Uint8Array> {
  const places = RUNS_FROM_SOURCE
    ? cachedPlaces(join(build.npmPackage, PACKAGE_VERSION, "bin", build.file), scope.machine)
    : [fileURLToPath(new URL(build.file, PROGRAM_FOLDER))];
  for (const place of places) {
    const bytes = await readShipped(place);
    if (bytes && sha256(bytes) === build.sha256) return bytes;
  }
  throw new Error(
    RUNS_FROM_SOURCE
      ? "it is not in Deno's cache, where `deno task bundle` puts it"
      : `${places[0]} is missing or does not have the expected SHA-256 sum`,
  );
}

/** By rename, since another server may be about to run the same copy. */
function install(bytes: Uint8Array, copy: string): void {
  const temp = `${copy}.${crypto.randomUUID()}`;
  try {
    Deno.writeFileSync(temp, bytes, { createNew: true, mode: 0o700 });
    Deno.renameSync(temp, copy);
  } catch (error) {
    try {
      Deno.removeSync(temp);
    } catch { /* It was never made. */ }
    throw error;
  }
}
