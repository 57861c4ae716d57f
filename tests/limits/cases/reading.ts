import { Buffer } from "node:buffer";
import fs from "node:fs";
import { filled, MB, padded, says, sparse, times } from "./inputs.ts";

export const SOURCE = "export function total(items, rate) {\n  return items.length * rate + 1; // with tax\n}\n";
const WAVE = Buffer.from("RIFF\0\0\0\0WAVEfmt ");

const lacksHash = ({ data }) => !data.content_hash;
const search = (pattern, more) => ["search_files", { pattern, include_content: true, ...more }];
const outline = (path) => ["read_file", { path, mode: "outline" }];

// Work for the processor cannot be sized in seconds. Those cases use `isPast` to choose endless or ordinary work.
export const READING_CASES = {
  hashedRead: {
    shows: lacksHash,
    prepare(scene, size) {
      scene.write({ "a.txt": filled(size) });
      return { call: ["read_file", { path: "a.txt", head: 1 }] };
    },
  },
  surveyedText: {
    shows: lacksHash,
    prepare(scene, size) {
      sparse(scene, "a.txt", size);
      return { call: ["get_file_info", { path: "a.txt" }] };
    },
  },
  media: {
    shows: says(/Not sent/),
    prepare(scene, size) {
      sparse(scene, "a.wav", size, WAVE);
      return { call: ["read_file", { path: "a.wav" }] };
    },
  },
  walkTime: {
    slow: true,
    shows: ({ data }) => data.status === "partial",
    prepare(scene, _ms, { isPast }) {
      scene.write({ "a.txt": filled(32 * MB) });
      times(isPast ? 9000 : 9, (index) => fs.linkSync(scene.at("a.txt"), scene.at(`${index}.txt`)));
      return { bytes: 32 * MB, call: search("\\w\\d") };
    },
  },
  computeTime: {
    slow: true,
    prepare(scene, _ms, { isPast }) {
      scene.write({ "a.txt": `${"a".repeat(isPast ? 60 : 22)}!\n` });
      return { call: search("(a+)+\\1$") };
    },
  },
  globLength: {
    prepare: (_scene, length) => ({ call: ["list_directory", { exclude: ["*".padEnd(length, "a")] }] }),
  },
  globAlternatives: {
    margin: 1,
    prepare: (_scene, count) => ({ call: ["list_directory", { exclude: [`a{1..${count}}`] }] }),
  },
  ignoreFile: {
    margin: 8,
    shows: says(/built\.txt/),
    prepare(scene, size) {
      const rules = times(size / 16 - 1, (index) => `${index}.tmp\n`.padStart(16, "x")).join("");
      scene.write({ ".gitignore": `${rules.padEnd(size - 10, "\n")}built.txt\n`, "built.txt": "" });
      return { call: ["search_files", { pattern: "*.txt" }] };
    },
  },
  searchedLine: {
    margin: MB / 2,
    shows: says(/in pieces/),
    prepare(scene, size) {
      scene.write({ "a.txt": `${"x".repeat(size)} hit\n` });
      return { call: search("h.t\\d") };
    },
  },
  shownLine: {
    shows: says(/…/),
    prepare(scene, length) {
      scene.write({ "a.txt": `${"hit".padEnd(length, "x")}\n` });
      return { call: search("hit") };
    },
  },
  parsedSource: {
    prepare(scene, size) {
      scene.write({ "a.js": padded(size, SOURCE) });
      return { call: outline("a.js") };
    },
  },
  checkedFile: {
    shows: says(/Skipped, over/),
    prepare(scene, size) {
      scene.write({ "a.json": `[${padded(size - 3, '{"name": "a fox", "legs": 4},\n')}0]` });
      return { call: ["analyze_code", { action: "lint", path: "a.json" }] };
    },
  },
  historyDiff: {
    slow: true,
    margin: MB,
    async prepare(scene, size) {
      const server = await scene.start();
      await server.ok("backup", { action: "checkpoint", name: "start" });
      for (const path of times(16, (index) => `${index}.txt`)) {
        scene.write({ [path]: `old ${path}\n${filled(size >> 5)}` });
        await server.ok("edit_file", { path, old_text: "old", new_text: "new" });
      }
      await server.close();
      return { call: ["backup", { action: "changes", name: "start" }] };
    },
  },
};
