// A binary checks no permission for an import, and looks on the disk for a module that it has not embedded.
import assert from "node:assert/strict";
import fs from "node:fs";
import { scenario } from "../support/scenario.ts";
import { BUNDLE, mustRun } from "./support.ts";

/** The imports in `source` that could run code from anywhere but a built-in module or one of `chunks`. */
function looseImports(source, chunks) {
  const loose = [];
  const check = (node) => {
    const name = node.source?.value;
    if (!node.source || name?.startsWith("node:") || chunks.some((chunk) => name === `./${chunk}`)) return;
    const text = source.slice(...node.range);
    if (!/type: "bytes"/.test(text)) loose.push(text);
  };
  const kinds = ["ImportDeclaration", "ImportExpression", "ExportNamedDeclaration", "ExportAllDeclaration"];
  const visitor = Object.fromEntries(kinds.map((kind) => [kind, check]));
  Deno.lint.runPlugin({ name: "imports", rules: { find: { create: () => visitor } } }, "chunk.js", source);
  return loose;
}

Deno.test("an import is loose if its name is computed, or is not a chunk's", () => {
  const source = 'import "./a.js"; import("node:fs"); import(name); import("./b.js"); export * from "zod";';
  assert.deepEqual(looseImports(source, ["a.js"]), ["import(name)", 'import("./b.js")', 'export * from "zod";']);
});

scenario("the bundle imports only its own chunks and built-in modules, by fixed names", { start: false }, (t) => {
  mustRun([...BUNDLE, t.root]);
  const chunks = fs.readdirSync(t.root).filter((name) => name.endsWith(".js"));
  assert.deepEqual(chunks.flatMap((name) => looseImports(t.read(name), chunks)), []);
});
