import assert from "node:assert/strict";
import { newSyntaxError } from "../../src/code/checks/new_error.ts";
import { Job } from "../../src/threads/job.ts";
import { scenario } from "../support/scenario.ts";
import { SAMPLES } from "./definitions_samples.ts";

const files = Object.fromEntries(
  Object.entries(SAMPLES).filter(([name]) => name !== "a.sql").map(([name, [source]]) => [name, source]),
);

scenario("breaking code warns once, and never blocks", { files }, async (scene) => {
  for (const [path, source] of Object.entries(files)) {
    const write = async (content) => (await scene.ok("write_file", { path, content })).data.structure_warning;
    assert.equal(await write(`${source}\n`), undefined, path);
    assert.match(await write(`${source}\n) ]\n`), /no longer parses: line \d+, /, path);
    scene.holds(path, `${source}\n) ]\n`);
    assert.equal(await write(`${source}\n) ] ]\n`), undefined, path);
  }
});

scenario("an edit's warning names the line and what is missing", {
  files: { "a.c": "int a(void) {\n  return 1;\n}\n" },
}, async (scene) => {
  const { data } = await scene.ok("edit_file", { path: "a.c", old_text: "1;", new_text: "1" });
  assert.equal(data.structure_warning, 'a.c no longer parses: line 2, missing ";".');
});

const python = "def a():\n    x = 1; y = 2\n  # note\n    return x\n";
scenario("Python's indentation is checked", { files: { "a.py": python } }, async (scene) => {
  for (
    const [old_text, new_text, line] of [["    return", "      return", 4], ["    return", "  return", 4], [
      "def a():",
      "def b():\ndef a():",
      1,
    ]]
  ) {
    const { data } = await scene.ok("write_file", {
      path: "a.py",
      content: python.replace(old_text, new_text),
      dry_run: true,
    });
    assert.match(data.structure_warning, new RegExp(`line ${line}, .*indent`));
  }
});

scenario("correct code that a grammar refuses brings no warning, and hides none", {
  files: { "a.ts": "export {};\n" },
}, async (scene) => {
  const write = async (content) => (await scene.ok("write_file", { path: "a.ts", content })).data.structure_warning;
  assert.equal(await write('export type * from "b";\n'), undefined);
  assert.match(await write('export type * from "b";\nlet a = ;\n'), /line 2/);
});

Deno.test("a parser that cannot be had costs only the warning", async () => {
  const broker = { parserCode: () => Promise.reject(new Error("not there")) };
  assert.equal(await newSyntaxError({ broker, job: new Job() }, "a.rb", "1", "("), undefined);
});
