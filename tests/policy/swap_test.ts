import assert from "node:assert/strict";
import fs from "node:fs";
import { OUTSIDE_TEXT, scenario } from "../support/scenario.ts";
import { link, numberedLines } from "../support/tree.ts";

scenario("a folder that the agent swaps for a link during its own search leaks nothing, without Landlock", {
  files: { "a/0.txt": numberedLines(20_000), "z/private.txt": "inside\n", door: link("../outside") },
  flags: ["--landlock=off", "--ripgrep=off"],
}, async (t) => {
  // The search lists z long before it gets there.
  for (let copy = 1; copy < 300; copy++) fs.linkSync(t.at("a/0.txt"), t.at(`a/${copy}.txt`));
  await t.ok("write_file", { path: "opens-the-store", content: "" });
  const search = t.call("search_files", { pattern: "^[a-z]{4} [a-z]{4} ", include_content: true });
  await new Promise((resolve) => setTimeout(resolve, 100));
  await t.ok("move_file", { source_path: "door", dest_path: "z", overwrite: true });
  const { text, error } = await search;
  assert.equal(error, undefined);
  assert.ok(!text.includes(OUTSIDE_TEXT.trim()), text);
});
