import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { HEAP_FLAG, WORKERS } from "../../src/base/program.ts";
import { BUILDS } from "../../src/broker/ripgrep/builds.ts";
import { ASSET_FILES } from "../../src/web/assets.ts";

const COMPILE = ["compile", "--quiet", "--no-config", "--no-lock", "--no-check", "--no-npm", "--no-remote"];

/** Compiles an empty script, so that a missing base runtime is found before any slow work. */
export async function requireBaseRuntime(target: string, scratch: string): Promise<void> {
  Deno.writeTextFileSync(join(scratch, "empty.js"), "");
  const failure = await deno([...COMPILE, "--target", target, "--output", "empty", "empty.js"], scratch);
  if (failure === undefined) return;
  const archive = `denort-${target}.zip`;
  throw new Error(`${failure}

Deno's base runtime (denort) for ${target} could not be downloaded or used. Nothing was written.
Take ${archive} from the release of Deno ${Deno.version.deno}, and either
  - unpack it and set DENORT_BIN to the program inside, or
  - put it in Deno's cache as DENO_DIR/dl/release/v${Deno.version.deno}/${archive} (\`deno info\` shows DENO_DIR).
\`deno task bundle\` needs no base runtime.`);
}

/** Writes the same bundle that the tests run, with the target's ripgrep. */
export async function makeBundle(target: string, folder: string): Promise<void> {
  const script = fileURLToPath(import.meta.resolve("../bundle.ts"));
  const failure = await deno(["run", "-A", script, folder, "--target", target]);
  if (failure !== undefined) throw new Error(`${failure}\n\nThe bundle for ${target} failed. Nothing was written.`);
}

export async function compileBundle(
  { target, bundle, binary, permissions }: { target: string; bundle: string; binary: string; permissions: string[] },
): Promise<void> {
  // Deno finds the lazy chunks by their imports, but not these.
  const included = [
    ...Object.keys(WORKERS).map((name) => `${name}.js`),
    ...[...Deno.readDirSync(bundle)].map(({ name }) => name).filter((name) => name.endsWith(".wasm.gz")),
    BUILDS.get(target)!.file,
    ...Object.values(ASSET_FILES),
  ];
  const failure = await deno([
    ...COMPILE,
    ...permissions,
    "--no-prompt",
    // The cache is kept in the shared temp folder, and is loaded before any fence with no check of its owner.
    "--no-code-cache",
    "--unstable-worker-options",
    HEAP_FLAG,
    // For src/broker/assets/shipped.ts.
    "--unstable-raw-imports",
    ...included.flatMap((name) => ["--include", name]),
    ...["--target", target, "--output", binary],
    "fencefs.js",
  ], bundle);
  if (failure !== undefined) throw new Error(`${failure}\n\nCompiling for ${target} failed. Nothing was written.`);
}

/** Runs Deno, and gives its error output if it fails. */
async function deno(args: string[], cwd?: string): Promise<string | undefined> {
  const runtime = Deno.env.get("DENORT_BIN");
  // The child runs in another folder, where a relative path would mean something else.
  const env = runtime ? { DENORT_BIN: resolve(Deno.env.get("INIT_CWD") ?? ".", runtime) } : undefined;
  const { success, stderr } = await new Deno.Command(Deno.execPath(), { args, cwd, env }).output();
  if (success) return undefined;
  return stripVTControlCharacters(new TextDecoder().decode(stderr)).split("Stack backtrace:")[0].trim();
}
