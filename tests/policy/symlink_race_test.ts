// Each way of reading, between whose check and use this server moves a link in.
import assert from "node:assert/strict";
import fs from "node:fs";
import { notingLinks } from "../../src/core/noting_links.ts";
import { grant } from "../../src/disk/allowed_path.ts";
import { textPieces } from "../../src/disk/bulk_reading.ts";
import { rename } from "../../src/disk/changing/files.ts";
import { list, readBytes, readLink, stat } from "../../src/disk/reading.ts";
import { watchForLinks } from "../../src/disk/symlink_race.ts";
import { scenario } from "../support/scenario.ts";
import { link } from "../support/tree.ts";

const options = {
  files: { door: link("../outside"), "porch/door": link("../../outside"), "porch/own.txt": "ours" },
  start: false,
};
const checked = (t, name) => grant({ real: t.at(name), given: t.at(name), shown: name });

function assertOutOfReach(t, folder) {
  const file = checked(t, `${folder}/private.txt`);
  assert.ok(fs.existsSync(file.real), "the link is not in place");
  assert.equal(stat(file), undefined);
  for (
    const use of [
      readBytes,
      readLink,
      (path) => [...textPieces(path, { encoding: "latin1", step: 9, overlap: 0 })],
      () => list(checked(t, folder)),
    ]
  ) {
    assert.throws(() => use(file), Deno.errors.NotFound);
  }
}

scenario("a link that is moved into a checked path is not followed", options, async (t) => {
  using _call = watchForLinks();
  await rename(checked(t, "door"), checked(t, "z"));
  assertOutOfReach(t, "z");
  assert.equal(stat(checked(t, "z")).kind, "link");
});

scenario("a link inside a moved folder is not followed, and its other files are read", options, async (t) => {
  using _call = watchForLinks();
  await rename(checked(t, "porch"), checked(t, "z"));
  assertOutOfReach(t, "z/door");
  assert.equal(readBytes(checked(t, "z/own.txt")).length, 4);
});

scenario("a link that the broker makes is not followed, even by a call that began meanwhile", options, async (t) => {
  const change = watchForLinks();
  const answer = Promise.withResolvers();
  const made = notingLinks({ symlink: () => answer.promise }).symlink({ path: t.at("z") });
  using _laterCall = watchForLinks();
  fs.symlinkSync(t.outside, t.at("z"));
  assertOutOfReach(t, "z");
  answer.resolve();
  await made;
  change[Symbol.dispose]();
  assertOutOfReach(t, "z");
});
