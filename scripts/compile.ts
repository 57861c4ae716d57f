// Compiles the bundle into one program for each target. See USAGE, and docs/guide/install.md.
import { join } from "node:path";
import { messageOf } from "../src/base/errors.ts";
import { sha256 } from "../src/text/hash.ts";
import { compileBundle, makeBundle, requireBaseRuntime } from "./release/binary.ts";
import { desktopExtension } from "./release/desktop_extension.ts";
import { permissionFlags } from "./release/jail.ts";
import { LICENCES_FILE } from "./release/licences.ts";
import { type Options, readOptions, USAGE } from "./release/options.ts";

const SUMS_FILE = "SHA256SUMS";
const RELEASE_FILE = /^fencefs-(jailed-)?(x86_64|aarch64)-[a-z-]+(\.exe|\.mcpb)?$/;

/** Builds in `scratch`, so that nothing reaches the output folder unless every target was built. */
async function build({ targets, jail, out }: Options, scratch: string): Promise<void> {
  for (const target of targets) await requireBaseRuntime(target, scratch);
  const staged = join(scratch, "staged");
  Deno.mkdirSync(staged);
  for (const target of targets) {
    const name = `fencefs-${jail ? "jailed-" : ""}${target}`;
    const bundle = join(scratch, target, "fencefs");
    const binary = join(staged, target.includes("windows") ? `${name}.exe` : name);
    await makeBundle(target, bundle);
    await compileBundle({ target, bundle, binary, permissions: permissionFlags(jail) });
    const licences = join(staged, LICENCES_FILE);
    Deno.copyFileSync(join(bundle, LICENCES_FILE), licences);
    Deno.writeFileSync(join(staged, `${name}.mcpb`), desktopExtension({ target, binary, licences, jail }));
  }
  Deno.mkdirSync(out, { recursive: true });
  for (const { name } of Deno.readDirSync(staged)) {
    Deno.copyFileSync(join(staged, name), join(out, name));
    console.log(join(out, name));
  }
  writeSums(out);
}

/** Writes SHA256SUMS for the whole folder, including targets from earlier runs. */
function writeSums(folder: string): void {
  const names = [...Deno.readDirSync(folder)].map(({ name }) => name).filter((name) => RELEASE_FILE.test(name));
  const lines = [...names.sort(), LICENCES_FILE].map((name) =>
    `${sha256(Deno.readFileSync(join(folder, name)))}  ${name}\n`
  );
  Deno.writeTextFileSync(join(folder, SUMS_FILE), lines.join(""));
  console.log(join(folder, SUMS_FILE));
}

let options: Options;
try {
  options = readOptions(Deno.args);
} catch (error) {
  console.error(`${messageOf(error)}\n\n${USAGE}`);
  Deno.exit(2);
}

const scratch = Deno.makeTempDirSync({ prefix: "fencefs-compile-" });
try {
  await build(options, scratch);
  const runtime = Deno.env.get("DENORT_BIN");
  if (runtime) console.error(`Built on ${runtime}. The result is fencefs only if that is denort ${Deno.version.deno}.`);
  console.error("Nothing was run. To test a binary, set FENCEFS_COMMAND to its full path and run `deno task test`.");
} catch (error) {
  console.error(messageOf(error));
  Deno.exitCode = 1;
} finally {
  Deno.removeSync(scratch, { recursive: true });
}
