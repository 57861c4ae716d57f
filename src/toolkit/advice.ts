// The advice to agents. The handshake has the essentials, and each guide of `server_info` adds to them.
import type { Settings } from "../base/settings.ts";

/** Some clients show the model only this first line, until it looks for a tool. */
const PURPOSE = "fencefs reads, searches and edits the files in the user's allowed folders, and can undo its changes.";

const FOR_ALL = [
  "These tools work on the host's real files. Do not mix them with a sandbox's file tools: the two see different disks.",
  "Start with list_allowed_directories, then directory_tree. Relative paths start at the first root, the workspace.",
  "Copy paths from listings and search results exactly, letter case included, instead of typing them from memory.",
];

const FOR_OUR_TOOLS = {
  hashes:
    "Reads and changes return content_hash. Pass it on as expected_hash in your next change to that file, so that you never overwrite what you have not seen.",
  editing:
    "Prefer edit_file to rewriting a file. A change's result shows what changed, so there is no need to read it back. dry_run previews any change, and backup undoes it.",
  errors:
    "An error means that nothing changed, and its hint is the next step. help gives any tool's details and examples.",
  subAgents:
    "A sub-agent knows none of this. Hand it the roots, the exact path, its content_hash, the last backup_id and the profile.",
};

export const REVIEW_ADVICE =
  "The user can see your changes in a browser, and take any of them back, by running: fencefs review";

const FOR_REFERENCE_TOOLS = [
  "Read with read_text_file. Prefer edit_file to write_file: it returns a diff, and dryRun previews it.",
  "An error means that nothing changed, and its hint is the next step.",
  "A sub-agent knows none of this. Hand it the roots and the exact path.",
];

/** Sent in the handshake. Some clients cut it at 2,048 characters. */
export function instructionsFor({ profile }: Settings): string {
  const forTools = profile === "reference" ? FOR_REFERENCE_TOOLS : Object.values(FOR_OUR_TOOLS);
  return [PURPOSE, ...FOR_ALL, ...forTools].join("\n");
}

/** The sentences of each guide, by its topic. */
export const GUIDES: Readonly<Record<string, readonly string[]>> = {
  workflow: [
    ...FOR_ALL,
    "Find code with search_files, read the lines that you need with read_file, and change them with edit_file.",
    FOR_OUR_TOOLS.subAgents,
  ],
  search: [
    "search_files looks at names unless you pass include_content: true.",
    "Then the pattern is a JavaScript regex, or plain text with literal: true.",
    "Narrow it with path and file_types. Ignored files are skipped unless no_ignore: true.",
  ],
  edit: [
    "edit_file replaces old_text, which must match once. multi_edit makes several edits in one file, and apply_patch in many.",
    FOR_OUR_TOOLS.hashes,
    FOR_OUR_TOOLS.editing,
  ],
  undo: [
    "Each change is one step. backup with action undo_last takes it back, and redo repeats it.",
    "Before a larger job use checkpoint: changes then shows all since, and rollback undoes it.",
    REVIEW_ADVICE,
    "Only a permanent delete of a file has no undo.",
  ],
  errors: [
    FOR_OUR_TOOLS.errors,
    "Only after ROLLBACK_FAILED may files have changed, and it lists the state of each.",
    "After NO_MATCH or OCC_MISMATCH, read the file again. NOT_ALLOWED, SECRET_DENIED and READONLY are for the user to lift.",
  ],
};
