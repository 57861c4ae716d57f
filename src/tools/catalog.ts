import type { Settings } from "../settings.ts";
import { analyzeCode } from "./analyze_code.ts";
import { analyzeOperation } from "./analyze_operation.ts";
import { applyPatch } from "./apply_patch.ts";
import { backup } from "./backup.ts";
import { bash } from "./bash.ts";
import { batchOperations } from "./batch_operations.ts";
import { copyFile } from "./copy_file.ts";
import { createDirectory } from "./create_directory.ts";
import { deleteFile } from "./delete_file.ts";
import { diffFiles } from "./diff_files.ts";
import { directoryTree } from "./directory_tree.ts";
import { editFile } from "./edit_file.ts";
import { getFileInfo } from "./get_file_info.ts";
import { git } from "./git.ts";
import { githubIssues } from "./github_issues.ts";
import { gitlabIssues } from "./gitlab_issues.ts";
import { help } from "./help.ts";
import { listAllowedDirectories } from "./list_allowed_directories.ts";
import { listDirectory } from "./list_directory.ts";
import { minifyJs } from "./minify_js.ts";
import { moveFile } from "./move_file.ts";
import { multiEdit } from "./multi_edit.ts";
import { projectReplace } from "./project_replace.ts";
import { readFile } from "./read_file.ts";
import { referenceTools } from "./reference/catalog.ts";
import { searchFiles } from "./search_files.ts";
import { securityPolicy } from "./security_policy.ts";
import { serverInfo } from "./server_info.ts";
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

/** Every tool of our own, in the order that clients list them. */
export const TOOLS: readonly Tool[] = [
  ...ESSENTIAL,
  copyFile,
  projectReplace,
  batchOperations,
  analyzeOperation,
  analyzeCode,
  minifyJs,
  git,
  githubIssues,
  wsl,
  gitlabIssues,
  serverInfo,
  bash,
];

const PROFILES: Record<Settings["profile"], () => readonly Tool[]> = {
  ultra: () => TOOLS,
  strict: () => ESSENTIAL,
  reference: referenceTools,
};

/** The names in any profile. */
export function allToolNames(): string[] {
  return [...new Set([...TOOLS, ...referenceTools()].map((tool) => tool.name))];
}

/** The tools that the owner left switched on, including those that --readonly does not list. */
export function enabledTools({ profile, disabledTools, shell }: Settings): Tool[] {
  const inProfile = PROFILES[profile]().filter((tool) => tool !== bash);
  return [...inProfile, ...shell ? [bash] : []].filter((tool) => !disabledTools.includes(tool.name));
}

/** The tools that a server lists. */
export function catalogFor(settings: Settings): Tool[] {
  return enabledTools(settings).filter((tool) => !settings.readonly || tool.changes !== "always");
}
