// Runs the model test in tests/model for longer, and prints its counts. Usage: deno task test:kill [ROUNDS] [SEED]
import { fileURLToPath } from "node:url";

async function killTest([rounds = "200", seed = "1"]: string[]): Promise<number> {
  if (!/^[1-9]\d*$/.test(rounds) || !/^\d+$/.test(seed)) {
    console.error("ROUNDS and SEED are whole numbers, as in: deno task test:kill 200 1");
    return 2;
  }
  const [runner, test] = ["./run_tests.ts", "../tests/history/model/three_actors_test.ts"]
    .map((name) => fileURLToPath(import.meta.resolve(name)));
  const args = ["run", "-A", runner, test, "--", rounds, seed];
  return (await new Deno.Command(Deno.execPath(), { args }).spawn().status).code;
}

Deno.exit(await killTest(Deno.args));
