// Builds real folders from a description, and describes them again.
import { Buffer } from "node:buffer";
import fs from "node:fs";
import path from "node:path";
import { execFileSync } from "node:child_process";

export const link = (target) => ({ link: target });
export const FOLDER = { folder: true };
export const PIPE = { pipe: true };
/** One byte for each character, for files that are not UTF-8. */
export const latin1 = (text) => Buffer.from(text, "latin1");
export const numberedLines = (count, line = (n) => `line ${n}`) =>
  Array.from({ length: count }, (_, index) => `${line(index + 1)}\n`).join("");

/** `files` maps a relative path to text, bytes, `link(target)`, `FOLDER` or `PIPE`. */
export function writeTree(base, files) {
  // Wine answers that it made a link and makes none, so the test would pass without testing anything.
  const lacking = Deno.build.os === "windows" && needsPosix(files);
  if (lacking) throw new Error(`This test needs ${lacking}. Say so with the scenario's posix option.`);
  for (const [name, content] of Object.entries(files)) {
    const target = path.join(base, name);
    fs.mkdirSync(content === FOLDER ? target : path.dirname(target), { recursive: true });
    if (typeof content === "string" || content instanceof Uint8Array) fs.writeFileSync(target, content);
    else if (content === PIPE) execFileSync("mkfifo", [target]);
    else if (content !== FOLDER) fs.symlinkSync(content.link, target);
  }
}

/** What `files` holds that Windows cannot make, if anything. Its links take a privilege, and Wine has none. */
export function needsPosix(files = {}) {
  if (Object.values(files).includes(PIPE)) return "a named pipe";
  if (Object.values(files).some((content) => typeof content.link === "string")) return "symbolic links";
  if (Object.keys(files).some((name) => /[<>:"|?*\t\n]/.test(name))) return "POSIX file names";
}

/** Every entry under `base`, with its mode and exact bytes, in a form that `deepEqual` compares. */
export function snapshot(base) {
  const entries = {};
  const visit = (folder) => {
    for (const name of fs.readdirSync(path.join(base, folder)).sort()) {
      const key = folder ? `${folder}/${name}` : name;
      const full = path.join(base, key);
      const facts = fs.lstatSync(full);
      const mode = (facts.mode & 0o7777).toString(8);
      if (facts.isSymbolicLink()) entries[key] = `link ${fs.readlinkSync(full)}`;
      else if (facts.isFile()) entries[key] = `file ${mode} ${fs.readFileSync(full, "latin1")}`;
      else entries[key] = `${facts.isDirectory() ? "folder" : "special"} ${mode}`;
      if (facts.isDirectory()) visit(key);
    }
  };
  visit("");
  return entries;
}

/** A description of `count` files with the same content, from `${prefix}0000.txt` on. */
export const manyFiles = (count, content, prefix = "") =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${prefix}${String(n).padStart(4, "0")}.txt`, content]));

/** Resolves once `holds` is true, looking whenever an entry of `folder` changes. */
export function whenFolder(folder, holds) {
  return new Promise((resolve) => {
    const look = () => {
      if (!holds()) return;
      watcher.close();
      resolve();
    };
    const watcher = fs.watch(folder, look);
    look();
  });
}
