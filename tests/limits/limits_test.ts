// The quick half of the limits' tests. `deno task test:limits` runs the rest.
import assert from "node:assert/strict";
import { LIMITS } from "../../src/base/limits.ts";
import { CASES, limitTest } from "./trial.ts";

Deno.test("every limit has a case", () => {
  assert.deepEqual(Object.keys(CASES).sort(), Object.keys(LIMITS).sort());
});

for (const [name, { slow }] of Object.entries(CASES)) {
  if (!slow) limitTest(name, "past");
}
