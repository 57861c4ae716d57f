import { ToolError } from "../base/errors.ts";
import { nearest } from "../text/nearest.ts";
import type { Tool } from "./tool.ts";

/** Our call, and the names that other servers and agents have for it. */
const OTHER_NAMES: readonly (readonly [tool: string, how: string, names: string])[] = [
  ["read_text_file", "", "read view cat"],
  ["read_text_file", " with head or tail", "read_file_lines"],
  ["edit_file", " with edits", "multi_edit"],
  ["read_file", "", "read read_text_file read_media_file view cat"],
  ["read_file", " with paths", "read_multiple_files"],
  ["read_file", " with start_line and end_line", "read_file_lines"],
  ["write_file", "", "write create_file"],
  ["write_file", ' with mode: "append"', "append_file"],
  ["edit_file", "", "edit str_replace replace"],
  ["list_directory", "", "ls list_dir"],
  ["list_directory", ' with output_format: "sizes"', "list_directory_with_sizes"],
  ["directory_tree", "", "tree file_tree"],
  ["search_files", "", "find find_files glob"],
  ["search_files", " with include_content: true", "search grep grep_search"],
  ["move_file", "", "rename_move rename mv"],
  ["delete_file", "", "delete remove rm"],
  ["create_directory", "", "mkdir"],
  ["get_file_info", "", "stat"],
  ["analyze_code", "", "ast"],
];

/** The reference profile's tools have the same names as ours, but not these parameters. */
const BEYOND_REFERENCE = /mode:|include_content/;

export function unavailableTool(name: string, catalog: readonly Tool[]): ToolError {
  const listed = catalog.map((tool) => tool.name);
  const bare = name.toLowerCase().replace(/^global_/, "");
  const known = OTHER_NAMES.find(([tool, , names]) => listed.includes(tool) && names.split(" ").includes(bare));
  const isBeyond = known && listed.includes("read_text_file") && BEYOND_REFERENCE.test(known[1]);
  const instead = isBeyond ? undefined : known ? known[0] + known[1] : nearest(bare, listed)[0];
  const hint = instead ? `Use ${instead}.` : `Use one of: ${listed.join(", ")}.`;
  return new ToolError("TOOL_UNAVAILABLE", `This server does not offer a tool named ${name.slice(0, 100)}.`, hint);
}
