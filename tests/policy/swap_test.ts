import assert from "node:assert/strict";
import fs from "node:fs";
import { OUTSIDE_TEXT, scenario } from "../support/scenario.ts";
import { link, numberedLines } from "../support/tree.ts";

const files = {
  "a/0.txt": numberedLines(20_000),
  "z/private.txt": "inside\n",
  "z/inner/private.txt": "inside\n",
  door: link("../outside"),
  "porch/inner": link("../../outside"),
  "file-door": link("../../outside/private.txt"),
};
const move = (source_path, dest_path) => ["move_file", { source_path, dest_path, overwrite: true }];
const SWAPS = {
  "a folder for a link": [move("door", "z")],
  "a folder for one that holds a link": [["delete_file", { path: "z" }], move("porch", "z")],
  "a file for a link": [move("file-door", "z/private.txt")],
};

for (const [what, calls] of Object.entries(SWAPS)) {
  scenario(`an agent that swaps ${what} during its own search reads nothing outside, without Landlock`, {
    files,
    flags: ["--landlock=off", "--ripgrep=off"],
  }, async (t) => {
    // The search lists z long before it gets there.
    for (let copy = 1; copy < 600; copy++) fs.linkSync(t.at("a/0.txt"), t.at(`a/${copy}.txt`));
    await t.ok("write_file", { path: "opens-the-store", content: "" });
    await t.ok("search_files", { path: "z", pattern: "loads the tool", include_content: true });
    const search = t.call("search_files", { pattern: "^[a-z]{4} [a-z]{4} ", include_content: true });
    await new Promise((resolve) => setTimeout(resolve, 100));
    for (const call of calls) await t.ok(...call);
    const { text, error } = await search;
    assert.equal(error, undefined);
    assert.ok(!text.includes(OUTSIDE_TEXT.trim()), text);
  });
}
