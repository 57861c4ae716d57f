import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { isGenuine, MODULES, packedName } from "../src/broker/assets/grammars/modules.ts";
import { fetchPackage } from "./fetch_package.ts";

/** Writes each grammar and their runtime as a verified gzip file. Embedded in scripts, they would slow a cold start. */
export async function packGrammars(outDir: string): Promise<void> {
  for (const [name, module] of Object.entries(MODULES)) {
    const [, npmPackage, version, file] = /(.*)\/(\d[^/]*)\/(.*)/.exec(module.source)!;
    const folder = await fetchPackage(`${npmPackage}@${version}`);
    const bytes = Deno.readFileSync(join(folder, file));
    if (!isGenuine(bytes, module)) {
      throw new Error(`${module.source} does not have the pinned SHA-256 sum. Delete ${folder} and try again.`);
    }
    Deno.writeFileSync(join(outDir, packedName(name)), gzipSync(bytes));
  }
}
