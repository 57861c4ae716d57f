import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { ToolError } from "../../../base/errors.ts";
import { isGranted } from "../../../base/permissions.ts";
import { PROGRAM_FOLDER, RUNS_FROM_SOURCE } from "../../../base/program.ts";
import type { Scope } from "../../scope.ts";
import { cachedPlaces } from "../deno_cache.ts";
import { readShipped } from "../shipped.ts";
import { isGenuine, MODULES, packedName } from "./modules.ts";

const LARGEST_MODULE = 16 * 1024 ** 2;

/** Reads a module for the core, which cannot read the program's folder. Only bytes with the pinned sum are given. */
export async function parserCode(name: keyof typeof MODULES, { machine }: Scope): Promise<Uint8Array> {
  if (!Object.hasOwn(MODULES, name)) throw new Error(`There is no grammar called ${name}.`);
  const places = RUNS_FROM_SOURCE
    ? cachedPlaces(MODULES[name].source, machine)
    : [fileURLToPath(new URL(packedName(name), PROGRAM_FOLDER))];
  const permitted = places.filter((path) => isGranted({ name: "read", path }));
  const found = await Promise.all(permitted.map(readModule));
  const code = found.find((bytes) => bytes && isGenuine(bytes, MODULES[name]));
  if (code) return code;
  const [folder, install] = RUNS_FROM_SOURCE
    ? ["Deno's cache", "run `deno install` in the program's folder"]
    : ["the program's folder", "install the program again"];
  const [problem, remedy] = permitted.length === 0
    ? [`Deno's --allow-read does not cover ${folder}`, `add ${folder} to --allow-read`]
    : [`the parser's ${name} module is missing from ${folder}, or damaged`, install];
  throw new ToolError(
    "TOOL_UNAVAILABLE",
    `${name === "pdfium" ? "PDFs" : "Code"} cannot be parsed: ${problem}.`,
    `Search the text and read by lines instead, or ask the owner to ${remedy}.`,
  );
}

async function readModule(path: string): Promise<Uint8Array | undefined> {
  const bytes = await readShipped(path);
  if (!bytes || RUNS_FROM_SOURCE) return bytes;
  try {
    return gunzipSync(bytes, { maxOutputLength: LARGEST_MODULE });
  } catch {
    return undefined;
  }
}
