// Every tool against every forbidden thing: no byte leaks, and none changes.
import assert from "node:assert/strict";
import { TOOLS } from "../../src/tools/catalog.ts";
import { scenario } from "../support/scenario.ts";
import { NO_GIT } from "../tools/git/repository.ts";
import { ROWS } from "./forbidden_calls.ts";
import { arrange, CONTENT, reset, testForbiddenThings, TRACES } from "./forbidden_things.ts";

const RUNNABLE = Object.entries(ROWS).filter(([tool]) => tool !== "git" || !NO_GIT);

Deno.test("every registered tool has a row of forbidden calls", () => {
  assert.deepEqual(Object.keys(ROWS).sort(), TOOLS.map((tool) => tool.name).sort());
});

testForbiddenThings("ultra", RUNNABLE);

scenario("the same calls do reach a file that is not forbidden", { start: false }, async (t) => {
  const path = "open/unnamed.js";
  const stateOfIt = await arrange(t, { file: path });
  const before = stateOfIt();
  for (const [tool, row] of RUNNABLE) {
    const { changes = [] } = row({ path, folder: "open" });
    if (changes.length === 0 || tool === "create_directory") continue;
    reset(t, { file: path }, changes[0]);
    await t.ok(tool, changes[0]);
    assert.notDeepEqual(stateOfIt(), before, `${tool}'s first change does nothing`);
    t.write({ [path]: CONTENT });
  }
  const { text } = await t.ok("read_file", { path });
  assert.ok(text.includes(TRACES[0]) && text.includes(TRACES[2]));
});
