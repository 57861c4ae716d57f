// Usage: bundle.ts [OUT_DIR=dist] [--target T]. Writes fencefs.js, and beside it the Workers' entries, the lazy chunks,
// the grammars and the target's ripgrep.
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { PROGRAM_FOLDER, WORKERS } from "../src/base/program.ts";
import { buildPage } from "../src/broker/assets/page_build.ts";
import { BUILDS } from "../src/broker/ripgrep/builds.ts";
import { ASSET_FILES } from "../src/web/assets.ts";
import { patchChunks, UNUSED_PACKAGES } from "./bundle_chunks.ts";
import { fetchRipgrep } from "./fetch_ripgrep.ts";
import { packGrammars } from "./pack_grammars.ts";
import { writeLicences } from "./release/licences.ts";

const ENTRIES = { fencefs: "main.ts", mod: "mod.ts", ...WORKERS };
const CHUNK_NAME = /-[A-Z0-9]{8}\.js$/;
/** Deno stops at the nearest config file, so this one keeps it from reading that of a folder above. */
const CONFIG = { lock: false, nodeModulesDir: "none", unstable: ["worker-options"] };

const inProject = (path: string): string => fileURLToPath(new URL(path, PROGRAM_FOLDER));
const { positionals, values: { target } } = parseArgs({
  args: Deno.args,
  allowPositionals: true,
  options: { target: { type: "string", default: Deno.build.target } },
});
const outDir = resolve(positionals[0] ?? inProject("dist"));
const build = BUILDS.get(target);
if (!build) {
  console.error(`${target} is not a target. Choose from ${[...BUILDS.keys()].join(", ")}.`);
  Deno.exit(2);
}
const ripgrep = await fetchRipgrep(build);

Deno.mkdirSync(outDir, { recursive: true });
const earlier = [...Deno.readDirSync(outDir)].map(({ name }) => name);
if (earlier.length > 0 && !earlier.includes("fencefs.js")) {
  console.error(`${outDir} holds other files. Name an empty folder, or one with an earlier bundle.`);
  Deno.exit(2);
}
for (const name of earlier) {
  if (CHUNK_NAME.test(name) || BUILDS.values().some(({ file }) => file === name)) Deno.removeSync(join(outDir, name));
}

// The bundler names each output after its entry, so each entry is wrapped in a file with the name that we want.
const standIns = Deno.makeTempDirSync({ prefix: "fencefs-entries-" });
const entries = Object.entries(ENTRIES).map(([name, source]) => {
  const entry = join(standIns, `${name}.ts`);
  Deno.writeTextFileSync(entry, `export * from ${JSON.stringify(new URL(source, PROGRAM_FOLDER))};\n`);
  return entry;
});
// No --minify: it inlines a `using` variable that is read once, and the file that it held is then never closed.
const flags = [
  ...UNUSED_PACKAGES.flatMap((name) => ["--external", name]),
  "--quiet",
  "--code-splitting",
  "--config",
  inProject("deno.json"),
  "--outdir",
  outDir,
];
const { code } = await new Deno.Command(Deno.execPath(), { args: ["bundle", ...flags, ...entries] }).spawn().status;
Deno.removeSync(standIns, { recursive: true });
if (code !== 0) Deno.exit(code);
const { script, style } = await buildPage();
Deno.writeTextFileSync(join(outDir, ASSET_FILES.script), script);
Deno.writeTextFileSync(join(outDir, ASSET_FILES.style), style);
patchChunks(outDir);

await packGrammars(outDir);
await writeLicences(outDir, build);
Deno.writeFileSync(join(outDir, build.file), ripgrep, { mode: 0o755 });
Deno.writeTextFileSync(join(outDir, "deno.json"), `${JSON.stringify(CONFIG)}\n`);
console.log(join(outDir, "fencefs.js"));
