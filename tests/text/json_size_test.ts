import assert from "node:assert/strict";
import * as fc from "fast-check";
import { fitsAsJson, jsonSize } from "../../src/text/clip.ts";

Deno.test("a value fits in its exact size as JSON, and in no less", () => {
  const worst = fc.constantFrom("\0\0\0", "\ud800", -0.0000012345678901234567, undefined);
  fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), fc.dictionary(fc.constantFrom("", "\0"), worst)), (value) => {
      assert.ok(fitsAsJson(value, jsonSize(value)));
      assert.ok(!fitsAsJson(value, jsonSize(value) - 1));
    }),
    { seed: 1, numRuns: 500 },
  );
});
