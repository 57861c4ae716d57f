import assert from "node:assert/strict";
import { TOOLS } from "../../src/tools/catalog.ts";
import { EXAMPLE_PROJECT } from "../support/example_project.ts";
import { scenario } from "../support/scenario.ts";

/** Their examples need a tracker, so here they only have to pass every check that comes before the network flags. */
const TRACKERS = ["github_issues", "gitlab_issues"];

for (const { name, examples } of TOOLS) {
  scenario(`the examples of ${name} work`, { flags: ["--shell"], files: EXAMPLE_PROJECT }, async (t) => {
    assert.ok(examples.length > 0, `${name} has no example`);
    for (const { args } of examples) {
      if (TRACKERS.includes(name)) assert.match((await t.refused(name, args, "NOT_ALLOWED")).hint, /--issues/);
      else await t.ok(name, args);
    }
  });
}
