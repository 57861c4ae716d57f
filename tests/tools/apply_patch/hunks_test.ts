import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { scenario } from "../../support/scenario.ts";
import { latin1, numberedLines } from "../../support/tree.ts";

const NO_NEWLINE = "\\ No newline at end of file\n";
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
const update = (chunks) => `*** Begin Patch\n*** Update File: f\n${chunks}*** End Patch`;
const TWINS = "def a():\n  pass\ndef b():\n  pass\n";

const APPLIED = {
  "counts that are too small": ["a\nb\nc\n", "@@ -1 +1 @@\n-a\n+A\n b\n-c\n+C\n", "A\nb\nC\n"],
  "context without its space": ["a\n\nb\nc\n", "@@\na\n\nb\n-c\n+C\n", "a\n\nb\nC\n"],
  "prose around a fence": ["a\n", "Here:\n```diff\n@@\n-a\n+b\n```\n\n- Renames a\n", "b\n"],
  "prose after a hunk": ["a\n", "@@\n-a\n+b\n\nThat is all.\n", "b\n"],
  "hunks out of order": ["a\nb\nc\n", "@@\n-c\n+C\n@@\n-a\n+A\n", "A\nb\nC\n"],
  "hunks that share context": ["a\nb\nc\n", "@@\n-a\n+A\n b\n@@\n b\n-c\n+C\n", "A\nb\nC\n"],
  "no context": ["a\nb\n", "@@ -0,0 +1 @@\n+top\n@@ -1,0 +3 @@\n+mid\n@@ -2 +3,0 @@\n-b\n", "top\na\nmid\n"],
  "lines like headers": ["-- x\nk\n", "--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n--- x\n+++ y\n k\n", "++ y\nk\n"],
  "timestamps": ["a\n", "--- f.orig\t2020-01-02 03:04:05\n+++ f 2020-01-02 03:04:06\n@@ -1 +1 @@\n-a\n+b\n", "b\n"],
  "a patch sent with CRLF": ["a\n", "--- a/f\r\n+++ b/f\r\n@@ -1 +1 @@\r\n-a\r\n+b\r\n", "b\n"],
  "a CRLF file's diff on an LF file": ["a\n", "@@ -1 +1 @@\n-a\r\n+b\r\n", "b\n"],
  "only line endings": ["x\r\na\r\nb\n", "@@ -1,2 +1,2 @@\n-a\r\n-b\n+a\n+b\r\n", "x\r\na\nb\r\n"],
  "mixed endings": ["a\r\nb\nc\r\n", "@@\n a\n-b\n+B\n c\n", "a\r\nB\nc\r\n"],
  "a BOM left out": ["\ufeffa\n", "@@\n-a\n+b\n", "\ufeffb\n"],
  "a BOM removed": ["\ufeffa\n", "@@\n-\ufeffa\n+a\n", "a\n"],
  "UTF-16": [utf16("a\r\nb\r\n"), "@@\n a\n+é\n", utf16("a\r\né\r\nb\r\n")],
  "a legacy encoding": [latin1("café\nb\n"), "@@\n-b\n+c\n", latin1("café\nc\n")],
  "an unmentioned open last line": ["a\nb", "@@\n b\n+c\n", "a\nb\nc"],
  "a final newline removed": ["a\r\n", `@@\n-a\n+a\n${NO_NEWLINE}`, "a"],
  "another indent": ["\tif a:\n\t\tb\n", "@@\n if a:\n-    b\n+    c\n", "\tif a:\n\t\tc\n"],
  "an anchor among twins": [TWINS, update("@@ def b\n-  pass\n+  go\n"), "def a():\n  pass\ndef b():\n  go\n"],
  "nested anchors": ["A\nf\nx\nB\nf\nx\n", update("@@ B\n@@ f\n-x\n+y\n"), "A\nf\nx\nB\nf\ny\n"],
  "additions after an anchor and at the end": ["a\nb\n", update("@@ a\n+1\n@@\n+2\n"), "a\n1\nb\n2\n"],
};

const REFUSED = {
  "overlapping hunks": ["a\nb\n", "@@\n-a\n-b\n+x\n@@\n-b\n+y\n", /same lines as hunk 1/],
  "twins equally far away": ["x\nm\nx\n", "@@ -2 +2 @@\n-x\n+y\n", /lines 1, 3/],
  "twins in an envelope": [TWINS, update("@@\n-  pass\n+  go\n"), /2 places/],
  "a missing anchor": [TWINS, update("@@ def c():\n-  pass\n+  go\n"), /after @@/],
  "an addition with no place": ["a\n", "@@\n+b\n", /only adds/],
  "context alone": ["a\n", "@@\n a\n", /no hunk/],
  "a header alone": ["a\n", "--- a/f\n+++ b/f\n", /no hunk/],
  "changes outside a hunk": ["a\nb\n", "--- a/f\n+++ b/f\n-a\n+A\n@@\n-b\n+B\n", /outside any hunk/],
  "endings that the file has not": ["a\n", "@@\n-a\r\n+a\n", /only line endings/],
  "an envelope cut short": ["a\n", "*** Begin Patch\n*** Update File: f\n@@\n-a\n", /End Patch/],
  "a near miss": ["one\nlet total = 1;\n", "@@\n-let total = 2;\n+x\n", /Hunk 1 of f .*line 2, column 13/],
};

scenario("hunks apply as their writer meant them", {}, async (scene) => {
  for (const [name, [before, patch, after]] of Object.entries(APPLIED)) {
    scene.write({ f: before });
    const { error } = await scene.call("apply_patch", { path: "f", patch });
    assert.deepEqual([name, error, Deno.readFileSync(scene.at("f"))], [
      name,
      undefined,
      new Uint8Array(Buffer.from(after)),
    ]);
  }
});

scenario("a hunk with no single place is refused, with the reason", {}, async (scene) => {
  for (const [before, patch, reason] of Object.values(REFUSED)) {
    scene.write({ f: before });
    assert.match((await scene.refused("apply_patch", { path: "f", patch }, "PATCH_FAILED")).message, reason);
  }
});

scenario("a loose match is disclosed", { files: { f: "a  \nb\n" } }, async (scene) => {
  const { data } = await scene.ok("apply_patch", { path: "f", patch: "@@\n a\n-b\n+c\n" });
  assert.equal(data.match_method, "trailing_whitespace");
  scene.holds("f", "a  \nc\n");
});

scenario("thousands of unnumbered hunks in reverse order apply to a long file", {
  files: { f: numberedLines(200_000) },
}, async (scene) => {
  const hunks = Array.from({ length: 10_000 }, (_, at) => `@@\n-line ${at * 20 + 20}\n+changed\n`);
  await scene.ok("apply_patch", { path: "f", patch: hunks.reverse().join("") });
  scene.holds("f", numberedLines(200_000, (n) => n % 20 ? `line ${n}` : "changed"));
});
