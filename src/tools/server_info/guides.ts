import { ToolError } from "../../base/errors.ts";
import type { ToolResult } from "../../toolkit/tool.ts";

const GUIDES = new Map([
  [
    "workflow",
    "Call list_allowed_directories, then directory_tree. Find code with search_files, read the lines that you need " +
    "with read_file, and change them with edit_file. Copy paths from results. help lists the tools and their parameters.",
  ],
  [
    "search",
    "search_files looks at names unless you pass include_content: true. Then the pattern is a JavaScript regex, or " +
    "plain text with literal: true. Narrow it with path and file_types. Ignored files are skipped unless no_ignore: true.",
  ],
  [
    "edit",
    "edit_file replaces old_text, which must match once. multi_edit makes several edits in one file, and apply_patch " +
    "in many. Pass the last content_hash as expected_hash to be refused if the file changed. dry_run previews any change.",
  ],
  [
    "undo",
    "Each change is one step. backup with action undo_last takes it back, and redo repeats it. Before a larger job " +
    "use checkpoint: changes then shows all since, and rollback undoes it. Only a permanent delete of a file has no undo.",
  ],
  [
    "errors",
    "An error means that nothing changed, except ROLLBACK_FAILED, which lists each file's state. Follow its hint. " +
    "After NO_MATCH or OCC_MISMATCH, read the file again. NOT_ALLOWED, SECRET_DENIED and READONLY are for the user to lift.",
  ],
]);

export function guide(topic?: string): ToolResult {
  const topics = [...GUIDES.keys()];
  const hint = `Pass one of these as topic: ${topics.join(", ")}.`;
  if (!topic) return { text: hint, data: { status: "ok", topics } };
  const text = GUIDES.get(topic.toLowerCase());
  if (!text) throw new ToolError("VALIDATION", `There is no guide named ${topic.slice(0, 100)}.`, hint);
  return { text, data: { status: "ok", guide: text } };
}
