import assert from "node:assert/strict";
import fs from "node:fs";
import * as fc from "fast-check";
import iconv from "iconv-lite";
import { searchScenario } from "./both_ways.ts";
import { padded } from "./padding.ts";

const SEED = 7;
const NFD = ["été", "한글"].map((word) => word.normalize("NFD"));
const WORDS = ["get", "getPath", "été", "한글", ...NFD, "Книга", "книга", "表示", "😀", "\u2028", " ", "{", "]", "7"];
const ATOMS = String.raw`get get|getPath été 한글 книга 表示 😀 . [[:upper:]] \p{Han} (?P<n>\d) { ] [\d-x] \B`.split(
  " ",
);
const FORMS = [["utf-8", "\n"], ["utf-8", "\r\n"], ["utf-8", "\r"], ["utf-16le", "\r\n"], ["gb18030", "\n"]];

const line = fc.array(fc.constantFrom(...WORDS), { maxLength: 5 }).map((words) => words.join(""));
const texts = await fc.sample(fc.array(line, { minLength: 8, maxLength: 12 }), { seed: SEED, numRuns: FORMS.length });
const documents = FORMS.map(([label, ending], index) => ({ name: `${index}.${label}`, label, ending, index }));
const files = Object.fromEntries(documents.map(({ name, label, ending, index }) => [
  name,
  iconv.encode(texts[index].join(ending) + ending, label, { addBOM: label === "utf-16le" }),
]));
const patterns = fc.tuple(
  fc.constantFrom("", "", "", "^", "\\A", "(?i)"),
  fc.constantFrom(...ATOMS),
  fc.constantFrom("", "", "", "+", "$", ".", "|книга"),
).filter(([, atom, end]) => atom + end !== "\\B+").map((parts) => parts.join(""));

searchScenario("search, edit and replace find the same matches", {
  files: padded({ ...files, ".editorconfig": "[*.gb18030]\ncharset=gb18030\n" }),
}, async (t) => {
  let matched = 0;
  const samples = fc.tuple(patterns, fc.boolean(), fc.constantFrom(...documents));
  const property = fc.asyncProperty(samples, async ([pattern, whole_word, { name: edited }]) => {
    const scope = { path: ".", file_types: documents.map(({ name }) => name).concat("txt"), whole_word };
    const { data } = await t.ok("search_files", { ...scope, pattern, include_content: true, max_results: 100 });
    // An empty file has no line to search, so the padding is left out of the replace where it could match.
    const exclude = /\\B/.test(pattern) ? ["*.txt"] : [];
    const replaced = await t.call("project_replace", {
      ...scope,
      exclude,
      find: pattern,
      replace: "<$&>",
      literal: false,
    });
    assert.equal(replaced.error?.code, data.matches.length > 0 ? undefined : "NO_MATCH", replaced.text);
    const marked = documents.flatMap(({ name, label, ending }) =>
      iconv.decode(fs.readFileSync(t.at(name)), label).split(ending)
        .flatMap((text, index) => text.includes("<") ? [`${name}:${index + 1}`] : [])
    );
    assert.deepEqual(data.matches.map(({ path, line }) => `${path}:${line}`), marked);
    matched += marked.length;

    const expected = fs.readFileSync(t.at(edited));
    t.write(files);
    await t.call("edit_file", {
      path: edited,
      mode: "regex",
      pattern,
      replacement: "<$&>",
      whole_word,
      replace_all: true,
    });
    t.holds(edited, expected);
    t.write(files);
  });
  await fc.assert(property, { seed: SEED, numRuns: 12, endOnFailure: true });
  assert.ok(matched > 0);

  const japanese = Uint8Array.of(0x1b, 0x24, 0x42, 0x32, 0x71, 0x35, 0x44, 0x1b, 0x28, 0x42, 0x0a);
  const wide = Object.fromEntries(["utf-16be", "utf-32le", "shift_jis", "utf-8"].map((label) => [
    `w.${label}`,
    iconv.encode("a line of plain text\nこれは会議の予定です\n", label, { addBOM: label === "utf-32le" }),
  ]));
  t.write({ ...wide, "w.jis": japanese });
  const { data } = await t.ok("search_files", { pattern: "会議", include_content: true });
  assert.deepEqual(data.matches.map(({ path }) => path), ["w.jis", ...Object.keys(wide)].sort());
});
