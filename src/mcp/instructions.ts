import type { Settings } from "../base/settings.ts";

const FOR_ALL = [
  "These tools work on the host's real files. Do not mix them with a sandbox's file tools: the two see different disks.",
  "Start with list_allowed_directories, then directory_tree. Relative paths start at the first root, the workspace.",
  "Copy paths from listings and search results exactly, letter case included, instead of typing them from memory.",
];

const FOR_OUR_TOOLS = [
  "Reads and changes return content_hash. Pass it on as expected_hash in your next change to that file, so that you never overwrite what you have not seen.",
  "Prefer edit_file to rewriting a file. A change's result shows what changed, so there is no need to read it back. dry_run previews any change, and backup undoes it.",
  "An error means that nothing changed, and its hint is the next step. help gives any tool's details and examples.",
  "A sub-agent knows none of this. Hand it the roots, the exact path, its content_hash, the last backup_id and the profile.",
];

const FOR_REFERENCE_TOOLS = [
  "Read with read_text_file. Prefer edit_file to write_file: it returns a diff, and dryRun previews it.",
  "An error means that nothing changed, and its hint is the next step.",
  "A sub-agent knows none of this. Hand it the roots and the exact path.",
];

/** Sent in the handshake. Some clients cut it at 2,048 characters. */
export function instructionsFor({ profile }: Settings): string {
  return [...FOR_ALL, ...profile === "reference" ? FOR_REFERENCE_TOOLS : FOR_OUR_TOOLS].join("\n");
}
