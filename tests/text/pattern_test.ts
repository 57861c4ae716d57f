import assert from "node:assert/strict";
import { findRegexReplacement } from "../../src/text/edit/regex_replace.ts";
import { applyEdits } from "../../src/text/edit/compose.ts";
import { findReplacement } from "../../src/text/edit/replace.ts";
import { patternAdvice } from "../../src/text/pattern/advice.ts";

const r = String.raw;
const nfd = (text) => text.normalize("NFD");
const find = (text, pattern, replacement = "_", more = {}) =>
  findRegexReplacement(text, { rules: [{ pattern, replacement }], replaceAll: true, allowRewrite: true, ...more });
const replaced = (text, ...rest) => applyEdits(text, find(text, ...rest).edits);

Deno.test("a spelling that has one meaning is translated", () => {
  for (
    const [pattern, text, expected] of [
      ["[[:blank:]]+$", "a[b] \t\nc", "a[b]_\nc"],
      ["[^[:alpha:][:digit:]]", "é1-", "é1_"],
      [r`\Aa|a\z`, "a\na\na", "_\na\n_"],
      ["(?P<x>a)(?P=x)", "aa a", "_ a"],
      [r`\p{Han}\pL\p{^L}`, "中a1", "_"],
      ["(?s)a.b", "a\nb", "_"],
      ["(?s:.).", "\n\na", "\n_"],
      ["a(?i)b|c", "aB AB C", "_ AB _"],
      ["(?x) a \\  b # why\n c", "a bc", "_"],
      [r`\"\p{L}\-\é`, '"é-é', "_"],
      [r`f() {|x]|}`, "f {x]}", "___"],
      [r`[\w-.]+`, "a-b.c!", "_!"],
      [r`[]a]+|\[[^]]*\]`, "a] [b]", "_ _"],
      [r`\Q1+1\E\x{1F600}\033`, "1+1😀\x1b", "_"],
      ["ba{,2}", "baaa", "_a"],
      ["^|$", "a\u2028b\rc", "_a\u2028b\rc_"],
      ["a.b", "a\u2028b a\rb", "_ _"],
      [r`\B`, "😀", "_😀_"],
    ]
  ) assert.equal(replaced(text, pattern), expected, pattern);
});

Deno.test("any other spelling is refused, with the one to use", () => {
  const cases = { "\\h": "[ \\t]", "[:space:]": "[[:space:]]", "(?>a)": "(?:", "a++": "Write +", "C:\\users": "\\\\u" };
  for (const [pattern, ours] of Object.entries(cases)) {
    assert.throws(() => find("a", pattern), (error) => error.code === "VALIDATION" && error.message.includes(ours));
  }
  assert.throws(() => find("a", "(a)", r`\U\1`), { code: "VALIDATION" });
});

Deno.test("a backslash in a replacement is a reference only where nothing else can be meant", () => {
  assert.equal(replaced("ab", "(a)(?<n>b)", r`\g<n>\10\3\\1`), r`ba0\3\\1`);
  assert.match(find("a", "(a)", r`\1`).notes[0], /read as \$1/);
  assert.equal(replaced("a", "(a)", r`$1\1`), r`a\1`);
  assert.equal(replaced("a", "a", r`\1`), r`\1`);
  assert.equal(replaced("a", "a", r`\g<0>`, { literal: true }), r`\g<0>`);
});

Deno.test("letters match in either Unicode form, and only whole", () => {
  assert.equal(replaced(`é ${nfd("é")} e`, "é"), "_ _ e");
  assert.equal(replaced("é e", nfd("é")), "_ e");
  assert.equal(replaced(nfd("éè"), "[éè]{2}"), "_");
  const korean = nfd("한 하");
  assert.equal(replaced(korean, "하"), nfd("한 _"));
  assert.equal(applyEdits(korean, [...findReplacement(korean, { oldText: "하", newText: "_" }).edits]), nfd("한 _"));
});

Deno.test("advice on an empty search quotes the pattern as it is written here", () => {
  assert.match(patternAdvice(r`\(a\|b\)\+`)[0], /write \(a\|b\)\+ instead/);
  assert.match(patternAdvice(r`\<word\>`)[0], /write \\bword\\b /);
  assert.match(patternAdvice(r`\bété\b`)[0], /whole_word: true with été /);
  assert.deepEqual([r`total\(`, r`a\\|b`, r`\bword\b`].flatMap(patternAdvice), []);
});
