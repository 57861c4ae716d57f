import fs from "node:fs";
import { unzipSync } from "fflate";
import { LIMITS } from "../../../src/base/limits.ts";
import { filled, manyFiles, MB, padded, sparse, times } from "./inputs.ts";
import { SOURCE } from "./reading.ts";

const edit = (args, path = "a.txt") => ["edit_file", { path, ...args }];
const replaceAll = (old_text, new_text) => edit({ old_text, new_text, replace_all: true });
const regex = (pattern, replacement) => edit({ mode: "regex", pattern, replacement });
const replaceInMany = (more) => ["project_replace", { path: "many", find: "old", replace: "new", ...more }];
const script = (command) => ({ start: { flags: ["--shell"] }, call: ["bash", { command }] });
const isUnchecked = ({ text }) => !text.includes("no longer parses");

/** As for any document, the input is what it unpacks to. */
function newDocument(path, line) {
  const unpacked = (file) => Object.values(unzipSync(fs.readFileSync(file))).reduce((sum, it) => sum + it.length, 0);
  return {
    prepare: (scene, size, { isPast }) => ({
      bytes: () => isPast ? size : unpacked(scene.at(path)),
      call: ["write_file", { path, mode: "document", content: padded(size, line) }],
    }),
  };
}

/** A case that runs `command` on a.txt, which holds the text that `make` gives for the size. */
function piped(command, make) {
  return {
    prepare(scene, bytes) {
      scene.write({ "a.txt": make(bytes) });
      return script(command);
    },
  };
}

/** A case that edits a.txt, which holds `piece` as many times as the size says. */
function repeated(piece, call, more) {
  return {
    ...more,
    prepare(scene, count) {
      scene.write({ "a.txt": piece.repeat(count) });
      return { bytes: piece.length * count, call };
    },
  };
}

/** A case that turns 1,024 short lines into a text of the given size. That size counts as its input. */
function multiplied(makeCall) {
  return {
    margin: 4096,
    prepare(scene, size) {
      scene.write({ "a.txt": "a\n".repeat(1024) });
      return { call: makeCall("a", "b".repeat(size / 1024)) };
    },
  };
}

/** A case that breaks the last line of a file, which past the limit takes too long to parse. */
function broken(path, piece, slowBytes) {
  return {
    slow: true,
    shows: isUnchecked,
    prepare(scene, _ms, { isPast }) {
      const bytes = isPast ? slowBytes : slowBytes / 256;
      scene.write({ [path]: `${padded(bytes - 20, piece)}${piece.replace("1", "7")}` });
      return { bytes, call: edit({ old_text: "7", new_text: "[[" }, path) };
    },
  };
}

export const CHANGING_CASES = {
  editedFile: {
    prepare(scene, size, { isPast }) {
      sparse(scene, "a.txt", size, `first\n${filled(isPast ? MB : size)}`);
      return { call: edit({ old_text: "first\n", new_text: "start\n" }) };
    },
  },
  editResult: multiplied(replaceAll),
  literalMatches: repeated("a fox\n", replaceAll("fox", "dog")),
  looseMatches: repeated("a \nb \n", replaceAll("a\nb\n", "c\n")),
  replacements: repeated("a fox jumps over it\n", regex("f.x", "dog")),
  newText: multiplied(regex),
  rewrittenFiles: {
    slow: true,
    prepare(scene, count) {
      manyFiles(scene, count);
      return { call: replaceInMany({ max_files: count }) };
    },
  },
  changeContents: {
    slow: true,
    margin: MB,
    prepare(scene, size) {
      times(16, (index) => scene.write({ [`many/${index}.txt`]: `old ${index}\n${filled(size >> 5)}` }));
      return { bytes: size / 2, start: { flags: ["--backup-max-size=4GB"] }, call: replaceInMany() };
    },
  },
  replacedFiles: {
    prepare(scene, count) {
      manyFiles(scene, count);
      return { call: replaceInMany() };
    },
  },
  newWordFile: newDocument("a.docx", "- Buy **milk** and eggs.\n"),
  newExcelFile: newDocument("a.xlsx", "2026-01-31,Groceries,12.5\n"),
  pipelineSteps: {
    prepare(scene, count) {
      manyFiles(scene, 1);
      const steps = times(count, (index) => ({ id: `s${index}`, action: "search", params: { pattern: "old" } }));
      return { call: ["batch_operations", { pipeline: { steps } }] };
    },
  },
  mirroredFiles: {
    slow: true,
    prepare(scene, count) {
      manyFiles(scene, count);
      return { call: ["wsl", { action: "sync", wsl_path: "many", windows_path: "copy" }] };
    },
  },
  minifiedSource: {
    prepare(scene, size) {
      scene.write({ "a.js": padded(size, SOURCE.replace("export ", "")) });
      return { call: ["minify_js", { path: "a.js", output_path: "a.min.js" }] };
    },
  },
  conventionsFile: {
    shows: (_result, scene) => scene.read("new.txt") === "a\n",
    prepare(scene, size) {
      scene.write({ ".editorconfig": "[*]\nend_of_line = crlf\n".padEnd(size, "# a comment\n") });
      return { call: ["write_file", { path: "new.txt", content: "a\n" }] };
    },
  },
  checkTime: broken("a.yaml", "- {a: 1}\n", LIMITS.checkedFile.value),
  referenceTime: {
    slow: true,
    shows: ({ text }) => text.includes("Not every file was checked"),
    prepare(scene, _ms, { isPast }) {
      const content = "a moving/part of a sentence\n".repeat(10_000);
      const paths = manyFiles(scene, isPast ? 390 : 1, { ending: ".txt", content });
      scene.write({ "part.ts": "" });
      return {
        bytes: paths.length * content.length,
        call: ["move_file", { source_path: "part.ts", dest_path: "b.ts" }],
      };
    },
  },
  allChecksTime: {
    slow: true,
    shows: isUnchecked,
    prepare(scene, _ms, { isPast }) {
      const content = `# old\n${"- {a: 1}\n".repeat(2000)}`;
      const paths = manyFiles(scene, isPast ? 900 : 1, { ending: ".yaml", content });
      scene.write({ "many/last.yaml": "a: old\n" });
      return { bytes: paths.length * content.length, call: replaceInMany({ replace: "[[" }) };
    },
  },
  scriptTime: {
    slow: true,
    margin: 1500,
    prepare: (_scene, ms) => script(`echo a > a.txt; sleep ${ms / 1000}`),
  },
  scriptCharacterInput: piped("jq length a.txt", (bytes) => JSON.stringify("x".repeat(bytes - 2))),
  scriptLineInput: piped("sort a.txt | wc -l", (bytes) => "".padEnd(bytes, "a line of a log\n")),
  scriptMemory: {
    slow: true,
    margin: 150 * MB,
    prepare(_scene, bytes) {
      const copies = times(Math.round(bytes / MB), (index) => `v${index}=\${x^^}`);
      return script(["x=a", ...times(20, () => "x=$x$x"), ...copies].join("\n"));
    },
  },
  scriptSteps: {
    slow: true,
    prepare(_scene, count) {
      const folders = times(count, (index) => `d${index}`);
      return script(
        times(Math.ceil(count / 500), (at) => `mkdir ${folders.slice(at * 500, at * 500 + 500).join(" ")}`).join("\n"),
      );
    },
  },
};
