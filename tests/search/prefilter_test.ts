import assert from "node:assert/strict";
import fs from "node:fs";
import * as fc from "fast-check";
import iconv from "iconv-lite";
import { BLOCK_BYTES } from "../../src/files/line_reader.ts";
import { compileQuery } from "../../src/search/content/query.ts";
import { RipgrepFilter } from "../../src/search/content/ripgrep_filter.ts";
import { WalkEntry } from "../../src/search/walk/entry.ts";
import { Job } from "../../src/threads/job.ts";
import { openCore } from "../journal/crash/support/core.ts";
import { scenario } from "../support/scenario.ts";
import { searchScenario } from "./both_ways.ts";
import { padded } from "./padding.ts";

const SEED = 20;
const WORDS = ["abc", "ABC", "task", "TAS\u212A", "ta\u017Fk", "café", "表示", "ソa", "a.c", "x", " ", "\\"];
const line = fc.array(fc.constantFrom(...WORDS), { maxLength: 4 }).map((words) => words.join(""));

const { regex } = fc.letrec((tie) => ({
  atom: fc.oneof(
    { maxDepth: 2 },
    { weight: 6, arbitrary: fc.constantFrom("abc", "task", "café", "表示", "a\\.c", "\\x61bc", "ABC", "x", "\\\\") },
    { weight: 1, arbitrary: fc.constantFrom(".", "\\w", "[a-c]", "[^x]", "\\ ", "(?i:abc)", "(x)\\1") },
    {
      weight: 2,
      arbitrary: fc.tuple(fc.constantFrom("(", "(?:"), tie("regex")).map(([open, inner]) => `${open}${inner})`),
    },
  ),
  term: fc.oneof(
    { weight: 8, arbitrary: fc.tuple(tie("atom"), fc.constantFrom("", "", "", "?", "*", "+", "{0}", "{2}")) },
    { weight: 1, arbitrary: fc.constantFrom(["^"], ["$"], ["\\b"], ["(?!abc)"], ["(?<=task)"]) },
  ).map((parts) => parts.join("")),
  regex: fc.array(fc.array(tie("term"), { minLength: 1, maxLength: 2 }), { minLength: 1, maxLength: 2 })
    .map((alternatives) => alternatives.map((terms) => terms.join("")).join("|")),
}));

function plainRegex(source, ignoreCase) {
  try {
    return new RegExp(source, ignoreCase ? "iu" : "u");
  } catch {
    return new RegExp(source, ignoreCase ? "i" : "");
  }
}

Deno.test("the literals of a pattern are the most telling ones that every match needs", async () => {
  const cases = {
    "spin_(un)?lock_irq\\w+": ["lock_irq"],
    "\\b(alpha|beta\\d)+x": ["alpha", "beta"],
    "colou?r": ["colo"],
    "un café": ["un caf"],
    "(?i)mask_value": ["_value"],
    "word|\\d+": undefined,
    "(?!word)\\w": undefined,
  };
  for (const [pattern, literals] of Object.entries(cases)) {
    assert.deepEqual((await compileQuery(pattern, {}, new Job())).literals, literals, pattern);
  }
});

Deno.test("no line that matches is ruled out", async () => {
  const lines = await fc.sample(line, { seed: SEED, numRuns: 200 });
  const property = fc.asyncProperty(regex, fc.boolean(), async (source, ignoreCase) => {
    const { mayBeIn } = await compileQuery(source, { ignoreCase }, new Job());
    const plain = plainRegex(source, ignoreCase);
    assert.deepEqual(lines.filter((text) => plain.test(text) && !mayBeIn(text)), []);
  });
  await fc.assert(property, { seed: SEED, numRuns: 1500 });
});

const ENCODINGS = [
  ["utf-8", ""],
  ["utf-8", "\ufeff"],
  ["utf-16le", "\ufeff"],
  ["utf-16be", "\ufeff"],
  ["utf-16le", ""],
  ["utf-32le", "\ufeff"],
  ["utf-32be", "\ufeff"],
  ["windows-1252", ""],
  ["shift_jis", ""],
];

/** Every third round of files has filler, so that its own lines lie across the end of a block. */
const documents = (await fc.sample(fc.array(line, { minLength: 1, maxLength: 4 }), { seed: SEED, numRuns: 81 }))
  .map((generated, index) => {
    const [label, bom] = ENCODINGS[index % ENCODINGS.length];
    const ending = ["\n", "\r\n", "\r", "\n"][index % 4];
    const isLong = Math.floor(index / ENCODINGS.length) % 3 === 0;
    const filler = "-".repeat(isLong ? BLOCK_BYTES / iconv.encode("-", label).length - 2 - index % 7 : 40);
    const lines = [filler, ...generated].map((text) => iconv.decode(iconv.encode(text, label), label));
    const bytes = iconv.encode(bom + lines.join(ending) + ending, label);
    return { name: `${String(index).padStart(2, "0")}.${label}`, lines, bytes };
  });

searchScenario("a search finds what a plain scan of each line finds", {
  files: padded({
    ...Object.fromEntries(documents.map(({ name, bytes }) => [name, bytes])),
    ".editorconfig": "[*.windows-1252]\ncharset=windows-1252\n[*.shift_jis]\ncharset=shift_jis\n",
  }),
  flags: ["--max-response-size=1MB", "--max-search-results=1000"],
}, async (scene) => {
  const property = fc.asyncProperty(regex, fc.boolean(), async (pattern, ignoreCase) => {
    const plain = plainRegex(pattern, ignoreCase);
    // These would take quadratic time on the filler.
    fc.pre(!/(\.|\[\^x\]|\))[*+]/.test(pattern));
    const expected = documents.flatMap(({ name, lines }) =>
      lines.flatMap((text, index) => plain.test(text) ? [`${name}:${index + 1}`] : [])
    );
    const args = { pattern, include_content: true, case_sensitive: !ignoreCase, exclude: [".editorconfig"] };
    const { data } = await scene.ok("search_files", args);
    assert.deepEqual(data.matches.map(({ path, line }) => `${path}:${line}`), expected);
  });
  await fc.assert(property, { seed: SEED, numRuns: 40, endOnFailure: true });
});

searchScenario("a word and its context are found wherever a block's end cuts them", {
  files: padded(Object.fromEntries(
    Array.from({ length: 16 }, (_, cut) => [`${cut}.txt`, `${"-".repeat(BLOCK_BYTES - cut)}\nup\nneedle\ndown\n`]),
  )),
}, async (scene) => {
  const { data } = await scene.ok("search_files", { pattern: "needle", context_lines: 1 });
  const expected = Array(16).fill([3, ["up"], ["down"]]);
  assert.deepEqual(data.matches.map(({ line, before, after }) => [line, before, after]), expected);
});

Deno.test("ripgrep is asked once for each folder, and its failure loses no file", async () => {
  const folders = { "/a": { path: { real: "/a" } }, "/b": { path: { real: "/b" } } };
  const filesIn = (real) => Array.from({ length: 7000 }, (_, n) => new WalkEntry(folders[real], `${n}`, "file"));
  const asked = [];
  const candidateFiles = ({ folders }) => Promise.resolve(asked.push(folders) === 1 ? ["/a/7"] : undefined);
  const walk = ["/a", "/a", "/b", "/b"].map(filesIn);
  const kept = await Array.fromAsync(
    new RipgrepFilter(walk, await compileQuery("word", {}, new Job()), { candidateFiles }, () => Promise.resolve(true)),
  );
  assert.deepEqual(asked, [["/a"], ["/b"]]);
  assert.deepEqual(kept.flat(), [filesIn("/a")[7], filesIn("/a")[7], ...filesIn("/b"), ...filesIn("/b")]);
});

const name = fc.constantFrom("a", "a.b", "a-b", "a0", "B", "é", "skipped");
const nested =
  (await fc.sample(fc.tuple(fc.array(name, { maxLength: 4 }), name, fc.nat(9)), { seed: SEED, numRuns: 3000 }))
    .map(([folders, last, die], index) => [[...folders, `${last}${index}`].join("/"), die === 0 ? "needle" : "hay"]);

searchScenario("hits come in the order of their paths from a tree that is partly ignored, and holds the store", {
  files: { ...Object.fromEntries(nested), ".gitignore": "/a/**/skipped/\n/B/skipped/\n" },
  start: false,
}, async (scene) => {
  await scene.start({ store: scene.at("é/a/store"), flags: ["--max-response-size=1MB"] });
  const expected = nested.filter(([path, text]) => text === "needle" && !/^(a\/(.*\/)?|B\/)skipped\//.test(path));
  const { data } = await scene.ok("search_files", { pattern: "needle", include_content: true, max_results: 1000 });
  assert.deepEqual(data.matches.map(({ path }) => path), expected.map(([path]) => path).sort());
});

scenario("ripgrep gets only the folders that the walk entered", {
  files: padded({ "open/x/1": "", "open/y/2": "", "mixed/1": "", "mixed/in/2": "", "mixed/node_modules/3": "" }),
  start: false,
}, async (scene) => {
  const asked = [];
  const candidateFiles = (request) => (asked.push(request), Promise.resolve([]));
  fs.mkdirSync(scene.store);
  await using core = openCore({ roots: [scene.root], store: scene.store }, { candidateFiles });
  await core.ok("search_files", { pattern: "needle", include_content: true });
  const folders = asked.flatMap((request) => request.folders).filter((path) => !path.endsWith("padding"));
  assert.deepEqual(folders, ["mixed", "mixed/in", "open/x", "open/y"].map(scene.at));
});
