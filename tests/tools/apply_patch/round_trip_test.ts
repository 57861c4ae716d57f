import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import path from "node:path";
import * as fc from "fast-check";
import { mergeLines } from "../../../src/text/diff/merge.ts";
import { scenario } from "../../support/scenario.ts";
import { writeTree } from "../../support/tree.ts";
import { git, NO_GIT } from "./git.ts";

const RUNS = { seed: 7, numRuns: Number(Deno.env.get("FENCEFS_PATCH_RUNS") ?? 80) };
const WORDS = ["a", "b", "", " a", "a ", "é😀", "-- a/f", "++ b/f", "@@", "- ", "\\ x", "```", "*** End Patch", "a\rb"];
const line = fc.tuple(fc.constantFrom(...WORDS), fc.constantFrom("\n", "\n", "\n", "\r\n")).map((two) => two.join(""));
const ends = fc.tuple(fc.constantFrom("", "", "", "\ufeff"), fc.constantFrom("", "", "z"));
/** Two texts that share most of their lines. */
const pairs = fc.tuple(fc.array(fc.tuple(line, fc.nat(9)), { maxLength: 30, size: "max" }), ends, ends)
  .map(([lines, ...sides]) =>
    sides.map(([bom, last], side) => bom + lines.flatMap(([text, lot]) => lot === side ? [] : text).join("") + last)
  ).filter(([before, after]) => before !== after);

scenario("our diff of any two texts applies back, here and in git", { ignore: NO_GIT }, async (scene) => {
  await fc.assert(
    fc.asyncProperty(pairs, async ([before, after]) => {
      scene.write({ "f 1": before });
      await scene.ok("write_file", { path: "f 1", content_base64: Buffer.from(after).toString("base64") });
      const { data } = await scene.ok("diff_files", { path: "f 1", against: "backup" });
      if (!data.diff) {
        const plain = (text) => text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
        return assert.deepEqual([plain(before), data.note.includes("differ only in")], [plain(after), true]);
      }
      scene.write({ "f 1": before });
      await scene.ok("apply_patch", { path: ".", patch: data.diff });
      scene.holds("f 1", after);
      scene.write({ "f 1": before });
      git(scene.root, ["apply", "--whitespace=nowarn"], data.diff);
      scene.holds("f 1", after);
    }),
    RUNS,
  );
});

scenario("git's diff of any two texts applies back", { ignore: NO_GIT }, async (scene) => {
  const repository = path.join(scene.base, "repository");
  git(scene.base, ["init", repository]);
  await fc.assert(
    fc.asyncProperty(pairs, fc.nat(3), async ([before, after], context) => {
      writeTree(repository, { f: before });
      git(repository, ["add", "f"]);
      writeTree(repository, { f: after });
      // Without context, a patch that adds LF lines cannot show that it knows of the file's CRs, so those would win.
      const patch = git(repository, ["diff", `-U${before.includes("\r") ? context || 1 : context}`]);
      scene.write({ f: before });
      await scene.ok("apply_patch", { path: ".", patch });
      scene.holds("f", after);
    }),
    RUNS,
  );
});

Deno.test("a merge keeps both sides' changes to different lines", () => {
  const change = fc.record({ side: fc.nat(2), removes: fc.boolean(), adds: fc.nat(2) });
  fc.assert(
    fc.property(fc.array(change, { maxLength: 20 }), (changes) => {
      const textWith = (...sides) =>
        Buffer.from(
          changes.map(({ side, removes, adds }, at) => {
            const changed = `new ${at}\r\n`.repeat(adds) + (removes ? "" : `old ${at}\n`);
            return `${sides.includes(side) ? changed : `old ${at}\n`}kept ${at}\n`;
          }).join(""),
        );
      assert.deepEqual(mergeLines(textWith(), textWith(0), textWith(1)), textWith(0, 1));
    }),
    { seed: 7, numRuns: 300 },
  );
});
