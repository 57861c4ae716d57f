// Runs the tests against a fresh bundle, or against FENCEFS_COMMAND if that is set. Arguments go to `deno test`.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { BUNDLE_FLAGS } from "../src/base/program.ts";

async function deno(args: string[], env: Record<string, string> = {}): Promise<number> {
  return (await new Deno.Command(Deno.execPath(), { args, env }).spawn().status).code;
}

function test(command: string): Promise<number> {
  return deno(["test", "-A", "--no-check", "--parallel", ...Deno.args], { FENCEFS_COMMAND: command });
}

async function testBundle(): Promise<number> {
  const folder = Deno.makeTempDirSync({ prefix: "fencefs-bundle-" });
  try {
    const failure = await deno(["run", "-A", fileURLToPath(import.meta.resolve("./bundle.ts")), folder]);
    const command = [Deno.execPath(), "run", "-A", ...BUNDLE_FLAGS, join(folder, "fencefs.js")];
    return failure || await test(JSON.stringify(command));
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
}

const given = Deno.env.get("FENCEFS_COMMAND");
Deno.exit(await (given ? test(given) : testBundle()));
