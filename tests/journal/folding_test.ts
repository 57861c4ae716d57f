import assert from "node:assert/strict";
import { scenario } from "../support/scenario.ts";

const options = { files: { f: "a\n", x: "x", y: "y" }, flags: ["--shell"] };

async function pathsChangedBy(t, command) {
  const { data } = await t.ok("bash", { command });
  assert.equal(data.exit_code, 0);
  return data.files.map(({ path }) => path);
}

scenario("a file that is rewritten many times among other steps has one write", options, async (t) => {
  const command = "sed -i s/a/b/ f; echo 1 >> f; mv x z; sed -i s/b/c/ f; echo 2 >> f; sed -i s/c/d/ f";
  assert.deepEqual(await pathsChangedBy(t, command), ["f", "z"]);
  t.holds("f", "d\n1\n2\n");
  await t.ok("backup", { action: "undo_last" });
  t.unchanged();
});

scenario("a copy between two writes gets the first", options, async (t) => {
  await pathsChangedBy(t, "mkdir d; echo 1 > d/f; cp -r d e; echo 2 > d/f");
  t.holds("e/f", "1\n");
  t.holds("d/f", "2\n");
});

scenario("deletions around a write that cancels out are both kept", options, async (t) => {
  assert.deepEqual(await pathsChangedBy(t, "sed -i s/a/b/ f; rm x; sed -i s/b/a/ f; rm y"), ["x", "y"]);
  await t.ok("backup", { action: "undo_last" });
  t.unchanged();
});
