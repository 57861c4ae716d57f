// The shared tree. A file's first line is its id, which nobody edits, so it can be followed through any move. Every
// other line is unique too, and starts with "person" or "agent" for whoever wrote it.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join, posix } from "node:path";
import { TEMP_PREFIX } from "../../../src/policy/rules.ts";

/** Holds what the agent copies from. It is no part of the tree. */
export const TEMPLATES = "templates";

const entriesOf = (root) => fs.readdirSync(root, { recursive: true }).map((name) => name.replaceAll("\\", "/")).sort();

/** Maps each file's id to its `path` and `text`. */
export function readTree(root) {
  const tree = new Map();
  for (const path of entriesOf(root)) {
    if (path.startsWith(TEMPLATES) || path.includes(TEMP_PREFIX) || !fs.statSync(join(root, path)).isFile()) continue;
    const text = fs.readFileSync(join(root, path), "utf8");
    const [id] = text.split("\n", 1);
    assert.ok(!tree.has(id), `${id} is at both ${tree.get(id)?.path} and ${path}`);
    tree.set(id, { path, text });
  }
  return tree;
}

export const temporaryFiles = (root) => entriesOf(root).filter((path) => path.includes(TEMP_PREFIX));

export const linesOf = (text) => text.split("\n").slice(1).filter(Boolean);
export const linesIn = (tree) => new Set([...tree.values()].flatMap(({ text }) => linesOf(text)));
export const idOf = (text) => text.split("\n", 1)[0];
export const isInside = (folder, path) => path === folder || path.startsWith(`${folder}/`);

export function foldersOf(tree) {
  return [...new Set([...tree.values()].map(({ path }) => posix.dirname(path)))].filter((folder) => folder !== ".");
}

export function newText(dice, author, lines = 6) {
  return [dice.unique("file"), ...Array.from({ length: lines }, () => dice.unique(author)), ""].join("\n");
}

/** A name that nothing has had, at the top, in a folder that exists, or in a new one. */
export function newPath(dice, tree) {
  return posix.join(dice.pick([".", dice.unique("dir"), ...foldersOf(tree)]), `${dice.unique("name")}.txt`);
}

/** The lines and the file ids that `after` has more and fewer than `before`. */
export function difference(before, after) {
  const [old, now] = [before, after].map((tree) => linesIn(tree).union(new Set(tree.keys())));
  return { gained: now.difference(old), lost: old.difference(now) };
}
