// Kills the bundled server at random moments, and prints the counts. Usage: deno task test:kill [KILLS] [SEED]
import { fileURLToPath } from "node:url";

async function killTest([kills = "200", seed = "1"]: string[]): Promise<number> {
  if (!/^[1-9]\d*$/.test(kills) || !/^\d+$/.test(seed)) {
    console.error("KILLS and SEED are whole numbers, as in: deno task test:kill 200 1");
    return 2;
  }
  const [runner, test] = ["./run_tests.ts", "../tests/crash/random_kills.ts"]
    .map((name) => fileURLToPath(import.meta.resolve(name)));
  const args = ["run", "-A", runner, test, "--", kills, seed];
  return (await new Deno.Command(Deno.execPath(), { args }).spawn().status).code;
}

Deno.exit(await killTest(Deno.args));
