import assert from "node:assert/strict";
import { REFERENCE_FOLDER, referencePages } from "../../scripts/reference_docs.ts";

for (const [name, text] of Object.entries(referencePages())) {
  Deno.test(`docs/reference/${name} is current`, () => {
    assert.ok(Deno.readTextFileSync(new URL(name, REFERENCE_FOLDER)) === text, "It is stale: run `deno task docs`.");
  });
}
