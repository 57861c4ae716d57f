import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { scenario } from "../support/scenario.ts";

const ROWS = 66_000;
const filler = `${"x".repeat(500)}\r\n${"é".repeat(260)}`;

/** Every row has a quoted line break, so about half of the blocks end inside a row. */
function table(rare, first = rare) {
  const hundred = (value) => Buffer.from(`"${filler}",${value}\r\n${`"${filler}",ok\r\n`.repeat(99)}`);
  return Buffer.concat([
    Buffer.from("\ufeffnote,state\r\n"),
    hundred(first),
    ...Array(ROWS / 100 - 1).fill(hundred(rare)),
  ]);
}

scenario("a table over 64 MB is edited by column and within lines, and comes back", {}, async (t) => {
  const holds = (...values) => assert.ok(fs.readFileSync(t.at("t.csv")).equals(table(...values)), `not ${values}`);
  const edit = (args) => t.call("edit_file", { path: "t.csv", ...args });
  t.write({ "t.csv": table("n/a") });
  await t.ok("read_file", { path: "t.csv", head: 1 });
  const { ino } = fs.statSync(t.at("t.csv"));
  fs.linkSync(t.at("t.csv"), t.at("../twin"));
  assert.equal((await edit({ column: "state", old_text: "n/a", new_text: "a,b" })).data.replacements, ROWS / 100);
  holds('"a,b"');
  await t.ok("edit_file", { path: "t.csv", mode: "regex", pattern: '"(a),b"$', replacement: "$1", end_line: 3 });
  holds('"a,b"', "a");
  for (const pattern of ["ok\\s+", "ok(?=\\n)", "\\Anote"]) {
    assert.equal((await edit({ mode: "regex", pattern, replacement: "" })).error.code, "TOO_LARGE");
  }
  await t.ok("backup", { action: "restore", backup_id: "b1" });
  holds("n/a");
  assert.equal(fs.statSync(t.at("t.csv")).ino, ino);

  fs.writeFileSync(t.at("t.csv"), "X", { flag: "r+" });
  assert.equal((await t.call("backup", { action: "revert", backup_id: "b3" })).error.code, "CONFLICT");
});
