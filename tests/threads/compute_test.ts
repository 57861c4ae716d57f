import assert from "node:assert/strict";
import { scenario } from "../support/scenario.ts";

const rename = (pattern) => ({ rename: { path: ".", mode: "regex_rename", pattern, replace: "x" } });
/** With `SLOW`, too slow for the inline slice, yet well within the budget. */
const NAME = `${"a".repeat(23)}!`;
const SLOW = "(a+)+$|!";

scenario("work that overruns its slice is finished in a Worker", { files: { [NAME]: "" } }, async (t) => {
  await t.ok("batch_operations", rename(SLOW));
  assert.ok(t.exists(NAME.replace("!", "x")));
});
