// Usage: bundle.ts [OUT_DIR=dist]. Writes fencefs.js, with the Workers' entries and the lazy chunks beside it.
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { PROGRAM_FOLDER, WORKERS } from "../src/program.ts";

const ENTRIES = { fencefs: "main.ts", ...WORKERS };
const CHUNK_NAME = /-[A-Z0-9]{8}\.js$/;
/** Deno stops at the nearest config file, so this one keeps it from reading that of a folder above. */
const CONFIG = { lock: false, nodeModulesDir: "none", unstable: ["worker-options"] };

const inProject = (path: string): string => fileURLToPath(new URL(path, PROGRAM_FOLDER));
const outDir = resolve(Deno.args[0] ?? inProject("dist"));

Deno.mkdirSync(outDir, { recursive: true });
const earlier = [...Deno.readDirSync(outDir)].map(({ name }) => name);
if (earlier.length > 0 && !earlier.includes("fencefs.js")) {
  console.error(`${outDir} holds other files. Name an empty folder, or one with an earlier bundle.`);
  Deno.exit(2);
}
for (const name of earlier) if (CHUNK_NAME.test(name)) Deno.removeSync(join(outDir, name));

// The bundler mirrors the entries' names and folders, so each gets a stand-in with the name that we want.
const standIns = Deno.makeTempDirSync({ prefix: "fencefs-entries-" });
const entries = Object.entries(ENTRIES).map(([name, source]) => {
  const entry = join(standIns, `${name}.ts`);
  Deno.writeTextFileSync(entry, `import ${JSON.stringify(new URL(source, PROGRAM_FOLDER))};\n`);
  return entry;
});
const flags = ["--quiet", "--code-splitting", "--minify", "--config", inProject("deno.json"), "--outdir", outDir];
const { code } = await new Deno.Command(Deno.execPath(), { args: ["bundle", ...flags, ...entries] }).spawn().status;
Deno.removeSync(standIns, { recursive: true });
if (code !== 0) Deno.exit(code);

Deno.writeTextFileSync(join(outDir, "deno.json"), `${JSON.stringify(CONFIG)}\n`);
console.log(join(outDir, "fencefs.js"));
