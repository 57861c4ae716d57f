import assert from "node:assert/strict";
import fs from "node:fs";
import { scenario } from "../support/scenario.ts";

const LONG = "x".repeat(20_000);
const files = {
  "a.txt": "same",
  "d/b.txt": "same",
  "c.txt": "else",
  ".env": "same",
  "big1": `${LONG}1`,
  "big2": `${LONG}2`,
  "big3": `${LONG}1`,
  "empty1": "",
  "empty2": "",
};

scenario("names are filtered and sorted by size and time, and grouped by their bytes", { files }, async (t) => {
  const find = async (args) => (await t.ok("search_files", { pattern: "*", ...args })).data;
  const paths = async (args) => (await find(args)).matches.map(({ path }) => path);
  for (const name of Object.keys(files)) fs.utimesSync(t.at(name), new Date("2020-01-01"), new Date("2020-01-01"));
  fs.utimesSync(t.at("c.txt"), new Date(), new Date("2021-06-01T12:00:00Z"));
  t.write({ "d/b.txt": "same" });

  assert.deepEqual(await paths({ sort_by: "size", offset: 2, max_results: 2 }), ["big3", ".env"]);
  assert.deepEqual(await paths({ sort_by: "modified", max_results: 2 }), ["d/b.txt", "c.txt"]);
  assert.deepEqual(await paths({ min_size: 20_001 }), ["big1", "big2", "big3"]);
  assert.deepEqual(await paths({ modified_since: "2021-06-01" }), ["c.txt", "d/b.txt"]);
  assert.deepEqual(await paths({ modified_since: "2021-06-01T12:00-01:00" }), ["d/b.txt"]);
  assert.deepEqual(await paths({ modified_since: "2d" }), ["d/b.txt"]);
  assert.equal((await find({ pattern: "else", min_size: 1 })).status, "empty");

  const { matches } = await find({ duplicates: true });
  assert.deepEqual(matches.map(({ path, group }) => `${group} ${path}`), ["1 big1", "1 big3", "2 a.txt", "2 d/b.txt"]);

  for (
    const args of [{ modified_since: "2021-02-30" }, { modified_since: "3/4/2021" }, { min_size: 1, count_only: true }]
  ) {
    await t.refused("search_files", { pattern: "a", ...args }, "VALIDATION");
  }
});
