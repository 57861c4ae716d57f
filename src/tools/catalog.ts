import type { Settings } from "../settings.ts";
import { applyPatch } from "./apply_patch.ts";
import { backup } from "./backup.ts";
import { copyFile } from "./copy_file.ts";
import { createDirectory } from "./create_directory.ts";
import { deleteFile } from "./delete_file.ts";
import { diffFiles } from "./diff_files.ts";
import { directoryTree } from "./directory_tree.ts";
import { editFile } from "./edit_file.ts";
import { getFileInfo } from "./get_file_info.ts";
import { help } from "./help.ts";
import { listAllowedDirectories } from "./list_allowed_directories.ts";
import { listDirectory } from "./list_directory.ts";
import { moveFile } from "./move_file.ts";
import { multiEdit } from "./multi_edit.ts";
import { readFile } from "./read_file.ts";
import { searchFiles } from "./search_files.ts";
import { securityPolicy } from "./security_policy.ts";
import type { Tool } from "./tool.ts";
import { writeFile } from "./write_file.ts";
import { wsl } from "./wsl.ts";

/** The strict profile. */
const ESSENTIAL: readonly Tool[] = [
  listAllowedDirectories,
  directoryTree,
  listDirectory,
  searchFiles,
  getFileInfo,
  readFile,
  writeFile,
  editFile,
  multiEdit,
  applyPatch,
  diffFiles,
  createDirectory,
  moveFile,
  deleteFile,
  backup,
  help,
  securityPolicy,
];

/** Every tool, in the order that clients list them. */
export const TOOLS: readonly Tool[] = [...ESSENTIAL, copyFile, wsl];

/** The tools that the owner left switched on, including those that --readonly does not list. */
export function enabledTools({ profile, disabledTools }: Settings): Tool[] {
  return (profile === "strict" ? ESSENTIAL : TOOLS).filter((tool) => !disabledTools.includes(tool.name));
}

/** The tools that a server lists. */
export function catalogFor(settings: Settings): Tool[] {
  return enabledTools(settings).filter((tool) => !settings.readonly || tool.changes !== "always");
}
