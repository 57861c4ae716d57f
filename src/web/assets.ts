import { fileURLToPath } from "node:url";
import { StartError } from "../base/errors.ts";
import { PROGRAM_FOLDER, RUNS_FROM_SOURCE } from "../base/program.ts";
import { buildPage } from "../broker/assets/page_build.ts";
import { readShipped } from "../broker/assets/shipped.ts";

/** The page's files beside the bundle. `deno task bundle` builds them from page/. */
export const ASSET_FILES = { script: "review_page.js", style: "review_page.css" } as const;

export type Assets = Record<keyof typeof ASSET_FILES, string>;

export async function readAssets(): Promise<Assets> {
  if (RUNS_FROM_SOURCE) return await buildPage();
  return { script: await read(ASSET_FILES.script), style: await read(ASSET_FILES.style) };
}

async function read(name: string): Promise<string> {
  const path = fileURLToPath(new URL(name, PROGRAM_FOLDER));
  const bytes = await readShipped(path);
  if (!bytes) throw new StartError(`${path} cannot be read. Install fencefs again.`);
  return new TextDecoder().decode(bytes);
}
