// Work of any size for each tool that takes many items or a large input.

export interface Workload {
  files: Record<string, string>;
  tool: string;
  args: object;
  /** The answer's structured form, as JSON, must match. */
  expected: RegExp;
}

interface Sized {
  work: string;
  /** The smaller of the two sizes. */
  size: number;
  make(size: number): Workload;
}

const APPLIED = /"status":"applied"/;

function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function lines(count: number, word: string = "old"): string {
  return times(count, (index) => `${word} line ${index} of the file;\n`).join("");
}

export function source(count: number): string {
  return times(count, (index) => `function step${index}(value) {\n  return value + ${index};\n}\n`).join("");
}

export function manyFiles(count: number): Record<string, string> {
  return Object.fromEntries(times(count, (index) => [`many/${index}.txt`, `old ${index}\n`]));
}

function edits(count: number): object[] {
  return times(count, (index) => ({ old_text: `old line ${index * 10} of`, new_text: `new line ${index * 10} of` }));
}

function patch(count: number): string {
  const hunk = (at: number): string => `@@ -${at + 1} +${at + 1} @@\n-old line ${at} of the file;\n+new line\n`;
  return `--- a/a.txt\n+++ b/a.txt\n${times(count, (index) => hunk(index * 10)).join("")}`;
}

function onLines(count: number, tool: string, args: object, expected: RegExp = APPLIED): Workload {
  return { files: { "a.txt": lines(count) }, tool, args, expected };
}

function onFiles(count: number, tool: string, args: object, expected: RegExp = APPLIED): Workload {
  return { files: manyFiles(count), tool, args, expected };
}

function onSource(count: number, tool: string, args: object, expected: RegExp): Workload {
  return { files: { "a.js": source(count) }, tool, args: { path: "a.js", ...args }, expected };
}

const path = "a.txt";
const pathsOf = (count: number): string[] => Object.keys(manyFiles(count));
const batch = (operations: object[]): object => ({ request: { operations } });

/** Keyed by the row's name, less `growth-`. */
export const WORKLOADS: Record<string, Sized> = {
  "read": {
    work: "`read_file`, to the last line",
    size: 50_000,
    make: (n) => onLines(n, "read_file", { path, start_line: n }, new RegExp(`line ${n - 1} of`)),
  },
  "read-paths": {
    work: "`read_file`, paths",
    size: 10,
    make: (n) => onFiles(n, "read_file", { paths: pathsOf(n) }, new RegExp(`old ${n - 1}`)),
  },
  "outline": {
    work: "`read_file` outline, functions",
    size: 500,
    make: (n) => onSource(n, "read_file", { mode: "outline" }, /step9/),
  },
  "info": {
    work: "`get_file_info`, lines",
    size: 50_000,
    make: (n) => onLines(n, "get_file_info", { path }, new RegExp(`"lines":${n}`)),
  },
  "list": {
    work: "`list_directory`, files",
    size: 300,
    make: (n) => onFiles(n, "list_directory", { path: "many" }, /0\.txt/),
  },
  "tree": { work: "`directory_tree`, files", size: 300, make: (n) => onFiles(n, "directory_tree", {}, /0\.txt/) },
  "depth": {
    work: "`create_directory`, levels",
    size: 30,
    make: (n) => onFiles(0, "create_directory", { path: "d/".repeat(n) }),
  },
  "write": {
    work: "`write_file`, lines",
    size: 20_000,
    make: (n) => onLines(n, "write_file", { path, content: lines(n, "new") }),
  },
  "edit": {
    work: "`edit_file`, matches",
    size: 10_000,
    make: (n) => onLines(n, "edit_file", { path, old_text: "old", new_text: "new", replace_all: true }),
  },
  "regex": {
    work: "`edit_file` by regex, matches",
    size: 10_000,
    make: (n) => onLines(n, "edit_file", { path, mode: "regex", pattern: "o(l)d", replacement: "$1" }),
  },
  "multi-edit": {
    work: "`multi_edit`, edits in ten times as many lines",
    size: 200,
    make: (n) => onLines(n * 10, "multi_edit", { path, edits: edits(n) }),
  },
  "patch": {
    work: "`apply_patch`, hunks",
    size: 500,
    make: (n) => onLines(n * 10, "apply_patch", { path, patch: patch(n) }),
  },
  "diff": {
    work: "`diff_files`, unlike lines",
    size: 10_000,
    make: (n) => ({
      files: { "a.txt": lines(n), "b.txt": lines(n, "new") },
      tool: "diff_files",
      args: { path_a: path, path_b: "b.txt" },
      expected: /-old line 0 of/,
    }),
  },
  "copy": {
    work: "`copy_file`, files",
    size: 30,
    make: (n) => onFiles(n, "copy_file", { source_path: "many", dest_path: "copy" }),
  },
  "move": {
    work: "`move_file`, files",
    size: 100,
    make: (n) => onFiles(n, "move_file", { source_path: "many", dest_path: "moved" }),
  },
  "delete": { work: "`delete_file`, paths", size: 30, make: (n) => onFiles(n, "delete_file", { paths: pathsOf(n) }) },
  "replace": {
    work: "`project_replace`, files",
    size: 30,
    make: (n) => onFiles(n, "project_replace", { path: "many", find: "old", replace: "new" }),
  },
  "batch-files": {
    work: "`batch_operations`, files",
    size: 30,
    make: (n) =>
      onFiles(n, "batch_operations", batch(pathsOf(n).map((path) => ({ type: "write", path, content: "" })))),
  },
  "batch-edits": {
    work: "`batch_operations`, edits of one file",
    size: 30,
    make: (n) => onLines(3000, "batch_operations", batch(edits(n).map((edit) => ({ type: "edit", path, ...edit })))),
  },
  "sync": {
    work: "`wsl` sync, files",
    size: 30,
    make: (n) => onFiles(n, "wsl", { action: "sync", wsl_path: "many", windows_path: "copy" }),
  },
  "analyze": {
    work: "`analyze_code`, functions",
    size: 500,
    make: (n) => onSource(n, "analyze_code", { action: "symbols", query: `step${n - 1}` }, /step\d*99/),
  },
  "rehearse": {
    work: "`analyze_operation`, lines",
    size: 20_000,
    make: (n) =>
      onLines(n, "analyze_operation", { operation: "edit", path, old_text: "line 7 of", new_text: "x" }, /simulated/),
  },
  "minify": {
    work: "`minify_js`, functions",
    size: 300,
    make: (n) => onSource(n, "minify_js", { output_path: "a.min.js" }, APPLIED),
  },
  "shell": {
    work: "`bash`, lines through a pipe",
    size: 5000,
    make: (n) => onLines(n, "bash", { command: "grep old a.txt | sort | wc -l" }, new RegExp(`"${n}\\\\n`)),
  },
};
