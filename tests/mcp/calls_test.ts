import assert from "node:assert/strict";
import { scenario } from "../support/scenario.ts";

const files = { "a.txt": "one\n" };

function assertFlat(schema, where) {
  for (const word of ["$schema", "$ref", "$defs", "anyOf", "oneOf", "allOf"]) {
    assert.ok(!(word in schema), `${where}: ${word}`);
  }
  assert.equal(typeof schema.type, "string", where);
  const inner = schema.type === "array" ? { items: schema.items } : schema.properties ?? {};
  for (const [name, child] of Object.entries(inner)) assertFlat(child, `${where}.${name}`);
}

scenario("the handshake says how to start, and the catalog is flat and annotated", {}, ({ server }) => {
  const instructions = server.client.getInstructions();
  assert.ok(instructions.length < 2048);
  assert.match(
    instructions,
    /^fencefs reads, searches and edits.*\n.*real files[^]*list_allowed_directories[^]*content_hash[^]*sub-agent/,
  );
  for (const { name, inputSchema, outputSchema, annotations } of server.tools) {
    assertFlat(inputSchema, name);
    assertFlat(outputSchema, `${name} result`);
    for (const hint of ["readOnly", "destructive", "idempotent", "openWorld"]) {
      assert.equal(typeof annotations[`${hint}Hint`], "boolean", `${name}: ${hint}`);
    }
  }
  const hints = Object.fromEntries(server.tools.map(({ name, annotations }) => [name, annotations]));
  assert.deepEqual([hints.read_file.readOnlyHint, hints.read_file.destructiveHint], [true, false]);
  assert.deepEqual([hints.write_file.readOnlyHint, hints.write_file.destructiveHint], [false, true]);
});

scenario(
  "the strict catalog fits in 14,000 characters",
  { flags: ["--profile=strict", "--output=text"], files },
  async (t) => {
    assert.ok(JSON.stringify(t.server.tools).length <= 14_000);
    assert.ok(t.server.tools.every((tool) => !tool.outputSchema));
    assert.equal((await t.ok("read_file", { path: "a.txt" })).data, undefined);
  },
);

scenario(
  "flags take tools out of the catalog",
  { flags: ["--readonly", "--disable-tools=get_file_info"], files },
  async (t) => {
    const names = t.server.tools.map(({ name }) => name);
    assert.deepEqual(["read_file", "write_file", "get_file_info"].filter((name) => names.includes(name)), [
      "read_file",
    ]);
    await t.refused("write_file", { path: "b", content: "" }, "READONLY");
    await t.refused("get_file_info", { path: "a.txt" }, "TOOL_UNAVAILABLE");
  },
);

scenario("arguments may be strings, nulls and synonyms", { files }, async (t) => {
  await t.ok("edit_file", { file_path: "a.txt", oldText: "one", new_str: "[1]", dryRun: "true" });
  t.unchanged();
  await t.ok("edit_file", {
    path: "a.txt",
    old_text: "one",
    new_text: "[1]",
    dry_run: null,
    description: "x",
    force: true,
  });
  t.holds("a.txt", "[1]\n");
  assert.equal((await t.ok("read_file", { paths_json: '["a.txt"]', head: "1" })).data.files.length, 1);
});

scenario("errors are coded, and name the nearest right thing", { files }, async (t) => {
  assert.match(JSON.stringify(await t.refused("read_file", { path: "a.txt", max_line: 1 }, "VALIDATION")), /max_lines/);
  await t.refused("read_file", { path: "a.txt", head: "many" }, "VALIDATION");
  await t.refused("write_file", {}, "VALIDATION");
  assert.match((await t.refused("read_text_file", { path: "a.txt" }, "TOOL_UNAVAILABLE")).hint, /read_file/);
});

scenario(
  "approval is a form with one box, and only accepting applies the change",
  { files, start: false },
  async (t) => {
    const args = { path: "a.txt", content: "two\n" };
    await t.start({ flags: ["--confirm=writes"] });
    await t.refused("write_file", args, "APPROVAL_REQUIRED");

    const [questions, actions] = [[], ["decline", "cancel", "accept"]];
    await t.start({
      flags: ["--confirm=writes"],
      elicit: (question) => ({ action: actions[questions.push(question) - 1] }),
    });
    await t.refused("write_file", args, "APPROVAL_DENIED");
    await t.refused("write_file", args, "APPROVAL_DENIED");
    await t.ok("write_file", args);
    t.holds("a.txt", "two\n");
    assert.deepEqual(questions[0].requestedSchema.required, ["approve"]);
    assert.match(questions[0].message, /a\.txt[^]*\+two/);
  },
);
