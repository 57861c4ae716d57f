import { runProgram } from "../support/program.ts";
import { numberedLines } from "../support/tree.ts";

export const TEXT = numberedLines(30, (n) => `line ${n}.`);

/** Each of these resolves to the change's id. */
export const change = async (t, tool, args) => (await t.ok(tool, args)).data.backup_id;
export const edit = (t, path, old_text, new_text) => change(t, "edit_file", { path, old_text, new_text });
export const write = (t, path, content, more = {}) => change(t, "write_file", { path, content, ...more });
export const move = (t, source_path, dest_path, more = {}) =>
  change(t, "move_file", { source_path, dest_path, ...more });
export const remove = (t, path, more = {}) => change(t, "delete_file", { path, ...more });

export const backup = async (t, action, more = {}) => (await t.ok("backup", { action, ...more })).data;
/** The action must be CONFLICT and change nothing. Resolves to its conflicts, each as "path kind by". */
export const conflicts = async (t, action, more = {}) =>
  (await t.refused("backup", { action, ...more }, "CONFLICT")).conflicts.map((it) => `${it.path} ${it.kind} ${it.by}`);

export const run = (t, args, options = {}) =>
  runProgram([...args, `--backup-dir=${t.store}`], { cwd: t.root, ...options });
export const personAppends = (t, path) => t.write({ [path]: `${t.read(path)}person\n` });
