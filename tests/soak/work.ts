// What the soak asks of the server, and the model of what its changes do.

const lines = (count, make) => Array.from({ length: count }, (_, index) => `${make(index)}\n`).join("");

/** Files that are only read. */
export const SHARED = {
  "shared/a.txt": lines(3000, (index) => `line ${index} of the first file`),
  "shared/b.txt": lines(3000, (index) => `line ${index} of the ${index % 9 ? "first" : "second"} file`),
  "shared/code.js": lines(300, (index) => `function step${index}(x) { return x + ${index}; }`),
  "shared/runaway.log": `${"a".repeat(60)}!\n`,
  ...Object.fromEntries(Array.from({ length: 450 }, (_, index) => [`shared/many/${index}.txt`, `item ${index};\n`])),
};

/** Each is a tool, its arguments, and what the answer must hold. */
export const READS = [
  ["read_file", { path: "shared/a.txt" }, /line 900 of/],
  ["read_file", { path: "shared/code.js", symbol: "step7" }, /x \+ 7;/],
  ["list_directory", { path: "shared/many" }, /449\.txt/],
  ["search_files", { path: "shared", pattern: "item 44;", include_content: true }, /\b44\.txt/],
  ["search_files", { path: "shared", pattern: "{a,b}.t?t" }, /b\.txt/],
  ["diff_files", { path_a: "shared/a.txt", path_b: "shared/b.txt" }, /\+line 9 of the second/],
  ["bash", { command: "grep -c second shared/b.txt" }, /334/],
  ["git", { action: "status", paths: ["shared"] }, /shared/],
];

/** It ends only by its cancellation. */
export const RUNAWAY = ["search_files", { path: "shared/runaway.log", pattern: "(a+)+\\1$", include_content: true }];

/** A lane's folder at the start. Each lane changes its own folder, one call at a time. */
export const FIRST_FILES = { "one.txt": "mark 0\n", "two.txt": "mark 0\n" };

/** The changes that a lane can make next. Each is a tool, its arguments, and the files as it leaves them. */
export function changesOf(folder, files, serial) {
  const at = (name) => `${folder}/${name}`;
  const [path, old, mark] = [at("one.txt"), /mark \d+/.exec(files["one.txt"])[0], `mark ${serial}`];
  const marked = { ...files, "one.txt": files["one.txt"].replace(old, mark) };
  const both = { ...files, "one.txt": `${mark}\n`, "two.txt": `${mark}\n` };
  const writes = ["one.txt", "two.txt"].map((name) => ({ type: "write", path: at(name), content: `${mark}\n` }));
  const spare = Object.keys(files).find((name) => name.startsWith("spare"));
  const { [spare]: spareText, ...withoutSpare } = files;
  const fresh = `spare${serial}.txt`;
  const withSpare = [
    ["delete_file", { path: at(spare) }, withoutSpare],
    ["move_file", { source_path: at(spare), dest_path: at(fresh) }, { ...withoutSpare, [fresh]: spareText }],
  ];
  const copy = ["copy_file", { source_path: path, dest_path: at(fresh) }, { ...files, [fresh]: files["one.txt"] }];
  return [
    ["write_file", { path, content: "more\n", mode: "append" }, { ...files, "one.txt": `${files["one.txt"]}more\n` }],
    ["edit_file", { path, mode: "regex", pattern: "mark \\d+", replacement: mark }, marked],
    ["multi_edit", { path, edits: [{ old_text: old, new_text: mark }] }, marked],
    ["batch_operations", { request: { operations: writes } }, both],
    ["bash", { command: `echo ${mark} > one.txt; cp one.txt two.txt`, cwd: folder }, both],
    ...spare ? withSpare : [copy],
  ];
}
