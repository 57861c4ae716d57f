// What real clients check or cut in a result.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { scenario } from "../support/scenario.ts";

const files = {
  "wide.txt": `${"x".repeat(60)}\n`.repeat(1000),
  "a.txt": "a\n".repeat(3000),
  "b.txt": "b\n".repeat(1500),
};

async function assertErrorsFitSchemas(t, reader) {
  const error = JSON.parse((await t.call(reader, { path: "missing.txt" })).text);
  assert.deepEqual([error.status, error.error.code], ["error", "NOT_FOUND"]);
  const validator = new AjvJsonSchemaValidator();
  for (const { name, outputSchema } of t.server.tools) {
    assert.equal(validator.getValidator(outputSchema)(error).errorMessage, undefined, name);
  }
}

scenario("an error fits every output schema, and a default page fits every client", { files }, async (t) => {
  await assertErrorsFitSchemas(t, "read_file");
  for (const args of [{ path: "wide.txt" }, { path: "a.txt" }, { paths: Object.keys(files) }]) {
    const { text, data } = await t.ok("read_file", args);
    assert.ok(data.truncated);
    assert.ok(Buffer.byteLength(text) <= 36_000 && text.split("\n").length <= 1990, JSON.stringify(args));
  }
  assert.ok((await t.ok("read_file", { path: "wide.txt", max_lines: 1000 })).text.length > 36_000);
});

scenario("an error fits the reference profile's schemas", { flags: ["--profile=reference"] }, async (t) => {
  await assertErrorsFitSchemas(t, "read_text_file");
});
