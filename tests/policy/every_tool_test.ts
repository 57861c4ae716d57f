// Every tool against every forbidden thing: no byte leaks, and none changes.
import assert from "node:assert/strict";
import { TOOLS } from "../../src/tools/catalog.ts";
import { scenario } from "../support/scenario.ts";
import { NO_GIT } from "../tools/git/repository.ts";
import { exampleCalls, pathParameters } from "./example_calls.ts";
import { ROWS } from "./forbidden_calls.ts";
import { arrange, CONTENT, reset, testForbiddenThings, TRACES } from "./forbidden_things.ts";

const RUNNABLE = Object.entries(ROWS).filter(([tool]) => tool !== "git" || !NO_GIT);

const ALL_TOOLS = TOOLS.filter(({ name }) => name !== "git" || !NO_GIT);
/** They need a tracker before they can succeed. */
const TRACKERS = ["github_issues", "gitlab_issues"];

Deno.test("a tool with parameters has a path among them, or a row of forbidden calls", () => {
  const untested = TOOLS.filter((tool) => pathParameters(tool).length === 0 && !ROWS[tool.name]);
  const blind = untested.filter(({ input }) => Object.keys(input.shape).length > 0).map(({ name }) => name);
  assert.deepEqual(blind, [], "name its path parameter path or NAME_path, or add a row to forbidden_calls.ts");
});

testForbiddenThings("ultra", RUNNABLE, ALL_TOOLS);

scenario("each tool's examples do work on a file that is not forbidden", { start: false }, async (t) => {
  const file = "open/unnamed.js";
  await arrange(t, { file });
  for (const tool of ALL_TOOLS.filter(({ name }) => !TRACKERS.includes(name))) {
    const errors = [];
    for (const { args, text } of exampleCalls(tool, { path: file, folder: "open" })) {
      reset(t, { file }, args);
      t.write({ [file]: `${text}// ${CONTENT}` });
      errors.push((await t.call(tool.name, args)).error?.message);
    }
    assert.ok(errors.length === 0 || errors.includes(undefined), `every call of ${tool.name} failed: ${errors}`);
  }
});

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
