import { ToolError } from "../base/errors.ts";
import { nearest } from "../text/nearest.ts";
import type { Tool } from "./tool.ts";

/** Our call, and the names that other servers and agents have for it. */
const OTHER_NAMES: readonly (readonly [tool: string, how: string, names: string])[] = [
  ["read_text_file", "", "read view cat"],
  ["read_text_file", " with head or tail", "read_file_lines"],
  ["edit_file", " with edits", "multi_edit"],
  ["read_file", "", "read read_text_file read_media_file view view_file open open_file cat"],
  ["read_file", " with paths", "read_multiple_files read_many_files read_files"],
  ["read_file", " with start_line and end_line", "read_file_lines"],
  ["write_file", "", "write create create_file save save_file write_to_file"],
  ["write_file", ' with mode: "append"', "append append_file"],
  ["edit_file", "", "edit str_replace str_replace_editor replace replace_in_file search_replace edit_block"],
  ["apply_patch", "", "patch apply_diff"],
  ["diff_files", "", "diff compare"],
  ["backup", ' with action: "undo_last"', "undo undo_edit"],
  ["bash", "", "shell sh run_command run_shell_command execute_command"],
  ["copy_file", "", "copy cp"],
  ["batch_operations", "", "batch"],
  ["list_directory", "", "ls list list_dir list_files dir"],
  ["list_directory", ' with output_format: "sizes"', "list_directory_with_sizes"],
  ["directory_tree", "", "tree file_tree"],
  ["search_files", "", "find find_files glob file_search"],
  ["search_files", " with include_content: true", "search grep rg ripgrep grep_search search_code search_file_content"],
  ["move_file", "", "rename_move rename rename_file move mv"],
  ["delete_file", "", "delete remove remove_file delete_directory rm rmdir"],
  ["create_directory", "", "mkdir create_folder make_directory"],
  ["get_file_info", "", "stat info file_info"],
  ["analyze_code", "", "ast"],
];

/** The reference profile's tools have the same names as ours, but not these parameters. */
const BEYOND_REFERENCE = /mode:|include_content/;

export function unavailableTool(name: string, catalog: readonly Tool[]): ToolError {
  const listed = catalog.map((tool) => tool.name);
  // Without a client's prefix, as in mcp__files__readFile, and in snake case.
  const bare = name.slice(0, 100).replace(/^(global_|.*(__|[.:/]))/, "").replace(/(?<=[a-z])(?=[A-Z])|-/g, "_")
    .toLowerCase();
  const known = OTHER_NAMES.find(([tool, , names]) => listed.includes(tool) && names.split(" ").includes(bare));
  const isBeyond = known && listed.includes("read_text_file") && BEYOND_REFERENCE.test(known[1]);
  const instead = isBeyond ? undefined : known ? known[0] + known[1] : nearest(bare, listed)[0];
  const hint = instead ? `Use ${instead}.` : `Use one of: ${listed.join(", ")}.`;
  return new ToolError("TOOL_UNAVAILABLE", `This server does not offer a tool named ${name.slice(0, 100)}.`, hint);
}
