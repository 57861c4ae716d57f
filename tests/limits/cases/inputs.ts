// Inputs of an exact size.
import { Buffer } from "node:buffer";
import fs from "node:fs";

export const MB = 1024 ** 2;
export const LINE = "the quick brown fox jumps over the lazy dog, and then some more\n";

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
export const filled = (size, piece = LINE) => Buffer.alloc(size, piece);
/** Whole pieces only, and then blank lines. */
export const padded = (size, piece) => piece.repeat(size / piece.length).padEnd(size, "\n");
export const says = (pattern) => ({ text }) => pattern.test(text);

/** Starts with `head`, which by default passes for text. The rest is a hole. */
export function sparse(scene, name, size, head = filled(128 * 1024)) {
  fs.writeFileSync(scene.at(name), head);
  fs.truncateSync(scene.at(name), size);
}

/** Writes small files, and returns their paths. */
export function manyFiles(scene, count, { folder = "many", ending = ".txt", content = "old\n" } = {}) {
  const paths = times(count, (index) => `${folder}/${String(index).padStart(5, "0")}${ending}`);
  scene.write(Object.fromEntries(paths.map((path) => [path, content])));
  return paths;
}
