// Calls that try to read or change `path`, beside those that example_calls.ts derives. A tool needs a row only if it
// takes paths in another way than through a top-level path parameter, such as in a patch or a script.
// The file at `path` holds the word "marker". `folder` holds it. "free.txt" may be read and changed.

const patchOf = (body) => `*** Begin Patch\n${body}\n*** End Patch\n`;

/** A row gives `{ reads, changes }`: lists of arguments. A tool that takes no path has calls that must tell nothing. */
export const ROWS = {
  list_allowed_directories: () => ({ reads: [{}] }),
  security_policy: () => ({ reads: [{}] }),
  help: () => ({ reads: [{}] }),
  list_directory: ({ folder }) => ({ reads: [{ path: folder }, { output_format: "tree", max_depth: 9 }] }),
  directory_tree: ({ folder }) => ({ reads: [{ path: folder }, { max_depth: 9, respect_ignore: false }] }),
  get_file_info: ({ path, folder }) => ({ reads: [{ path }, { paths: [path] }, { path: folder, detail: "full" }] }),
  read_file: ({ path }) => ({
    reads: [{ path }, { paths: ["free.txt", path] }, { path, encoding: "base64" }, { path, tail: 1 }, {
      path: `${path}x`,
    }],
  }),
  search_files: ({ path, folder }) => ({
    reads: [path, folder, "."].flatMap((where) => [
      { path: where, pattern: "marker", include_content: true, no_ignore: true },
      { path: where, pattern: "marker", count_only: true, no_ignore: true },
      { path: where, pattern: "*", no_ignore: true },
    ]),
  }),
  analyze_code: ({ path, folder }) => ({
    reads: [path, folder, "."].flatMap((where) =>
      [{}, { query: "marke." }, { action: "impact", query: "marker" }, { action: "lint" }, { action: "sec" }]
        .map((args) => ({ ...args, path: where, no_ignore: true }))
    ),
  }),
  diff_files: ({ path }) => ({
    reads: [{ path_a: path, path_b: "free.txt" }, { path_a: "free.txt", path_b: path }, {
      path_a: path,
      against: "backup",
    }],
  }),
  write_file: ({ path }) => ({
    changes: [{ path, content: "x" }, { path, content: "x", dry_run: true }, { path, content_base64: "AA==" }],
    appends: [{ path, content: "x", mode: "append" }],
  }),
  edit_file: ({ path }) => ({
    changes: [
      { path, old_text: "marker", new_text: "x" },
      { path, old_text: "markes", new_text: "x" },
      { path, mode: "delete_range", start_line: 1, dry_run: true },
      { path, old_text: "marker", new_text: "x", expected_hash: "0" },
    ],
  }),
  multi_edit: ({ path }) => ({ changes: [{ path, edits: [{ old_text: "marker", new_text: "x" }] }] }),
  apply_patch: ({ path }) => ({
    changes: [
      { path, patch: "@@ -0,0 +1 @@\n+x\n" },
      { path: ".", patch: patchOf(`*** Delete File: ${path}`) },
      { path: ".", patch: patchOf(`*** Update File: ${path}\n*** Move to: taken.txt\n@@\n+x`) },
      { path: ".", patch: `diff --git a/${path} b/${path}\nold mode 100644\nnew mode 100755\n` },
    ],
    reads: [{ path: ".", patch: `diff --git a/${path} b/taken.txt\ncopy from ${path}\ncopy to taken.txt\n` }],
  }),
  create_directory: ({ path }) => ({ changes: [{ path: `${path}/inner` }] }),
  move_file: ({ path, folder }) => ({
    changes: [
      { source_path: path, dest_path: "taken.txt" },
      { source_path: folder, dest_path: "taken" },
      { source_path: "free.txt", dest_path: path, overwrite: true },
    ],
  }),
  copy_file: ({ path, folder }) => ({
    reads: [{ source_path: path, dest_path: "taken.txt" }, { source_path: folder, dest_path: "taken" }],
    changes: [{ source_path: "free.txt", dest_path: path, overwrite: true }],
  }),
  delete_file: ({ path, folder }) => ({
    changes: [{ path }, { path, permanent: true }, { path: folder }, { paths: [folder], permanent: true }],
  }),
  // Before the calls, a server with no limits has marked a checkpoint, written `path` as b1, and trashed a file by it.
  backup: ({ path }) => ({
    reads: [
      {},
      { action: "list_trash" },
      { action: "changes" },
      { action: "undo_chain" },
      { action: "info", backup_id: "b1" },
      { action: "compare", backup_id: "b1" },
    ],
    changes: [
      { action: "restore", backup_id: "b1", force: true },
      { action: "revert", backup_id: "b1", force: true },
      { action: "revert", name: "checkpoint", force: true },
      { action: "undo_last", file_path: path, force: true },
      { action: "rollback", force: true },
    ],
  }),
  bash: ({ path, folder }) => ({
    reads: [
      `cat ${path}`,
      `base64 < ${path}`,
      "grep -r marker .; find .; ls -R",
      `cat ${folder}/*`,
      `cp ${path} taken.txt`,
      `cp -r ${folder} taken`,
      `ln -s ${path} taken; cat taken`,
    ].map((command) => ({ command })),
    changes: [
      `echo x > ${path}`,
      `sed -i s/marker/x/ ${path}`,
      `rm -f ${path}`,
      `rm -rf ${folder}`,
      `mv ${path} taken.txt`,
      `mv free.txt ${path}`,
      `cp -r lookalike/. ${folder}`,
      `chmod 700 ${path}`,
    ].map((command) => ({ command })),
    appends: [{ command: `echo x >> ${path}` }],
  }),
  minify_js: ({ path }) => ({
    changes: [{ path: "free.txt", output_path: path }, { path }],
    reads: [{ path, output_path: "taken.txt" }],
  }),
  server_info: ({ path }) => ({
    reads: [{}],
    changes: [{ action: "artifact", sub_action: "write", path }],
  }),
  project_replace: ({ path, folder }) => ({
    changes: [{ path }, { path: folder }, { path: "." }, { path: ".", paths: [path] }, { path: ".", dry_run: true }]
      .map((where) => ({ ...where, find: "marker \\w", literal: false, replace: "x" })),
  }),
  analyze_operation: ({ path, folder }) => ({
    reads: [
      { operation: "file", path },
      { operation: "write", path, content: "x" },
      { operation: "edit", path, old_text: "marker", new_text: "x" },
      { operation: "delete", path: folder },
    ],
  }),
  batch_operations: ({ path, folder }) => {
    const request = (...operations) => ({ request: { operations } });
    const pipeline = (action, params) => ({ pipeline: { steps: [{ action, params }] } });
    return {
      reads: [
        request({ type: "copy", source: path, destination: "taken.txt" }),
        pipeline("read_ranges", { path }),
        pipeline("search", { path: folder, pattern: "marker" }),
        pipeline("diff", { file_a: path, file_b: "free.txt" }),
        pipeline("copy", { path, destination: "taken" }),
        request(
          { type: "move", source: "door", destination: "taken" },
          { type: "copy", source: "taken/unnamed.js", destination: "taken.txt" },
        ),
      ],
      changes: [
        request({ type: "write", path, content: "x" }),
        request({ type: "edit", path, old_text: "marker", new_text: "x" }),
        request({ type: "extract", source: path, destination: "taken.txt", start_line: 1, end_line: 1 }),
        request({ type: "move", source: folder, destination: "taken" }),
        pipeline("edit", { path, old_text: "marker", new_text: "x" }),
        pipeline("delete", { path }),
        pipeline("rename", { path, destination: "taken" }),
        { rename: { path: folder, mode: "add_prefix", prefix: "x", recursive: true } },
      ],
    };
  },
  // The file is tracked where git can see it, with an older content in the index.
  git: ({ path, folder }) => ({
    reads: [
      { action: "status" },
      { action: "diff", output: "full" },
      { action: "diff", staged: true, output: "full" },
      { action: "diff", paths: [path] },
      { action: "diff", path: folder, output: "full" },
      { action: "add", paths: ["."], dry_run: true },
    ],
    changes: [{ action: "restore", paths: [path], force: true }, { action: "restore", paths: ["."], force: true }],
  }),
  github_issues: ({ path, folder }) => ({ reads: [{ path }, { path: folder }] }),
  gitlab_issues: ({ path, folder }) => ({ reads: [{ path }, { path: folder }, { action: "view", path, number: 1 }] }),
  wsl: ({ path, folder }) => ({
    reads: [{ action: "translate", path }, {
      action: "sync",
      wsl_path: folder,
      windows_path: "taken",
      direction: "wsl_to_windows",
    }],
    changes: [{ action: "sync", wsl_path: "lookalike", windows_path: folder, direction: "wsl_to_windows" }],
  }),
};
