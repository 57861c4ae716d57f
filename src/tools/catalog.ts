import type { Settings } from "../base/settings.ts";
import type { Tool } from "../toolkit/tool.ts";
import { analyzeCode } from "./analyze_code/mod.ts";
import { analyzeOperation } from "./analyze_operation/mod.ts";
import { applyPatch } from "./apply_patch/mod.ts";
import { archive } from "./archive/mod.ts";
import { backup } from "./backup/mod.ts";
import { bash } from "./bash/mod.ts";
import { batchOperations } from "./batch_operations/mod.ts";
import { copyFile } from "./copy_file.ts";
import { createDirectory } from "./create_directory.ts";
import { deleteFile } from "./delete_file.ts";
import { diffFiles } from "./diff_files/mod.ts";
import { directoryTree } from "./directory_tree/mod.ts";
import { editFile } from "./edit_file.ts";
import { getFileInfo } from "./get_file_info.ts";
import { git } from "./git/mod.ts";
import { githubIssues } from "./github_issues.ts";
import { gitlabIssues } from "./gitlab_issues.ts";
import { help } from "./help.ts";
import { listAllowedDirectories } from "./list_allowed_directories.ts";
import { listDirectory } from "./list_directory.ts";
import { minifyJs } from "./minify_js/mod.ts";
import { moveFile } from "./move_file.ts";
import { multiEdit } from "./multi_edit.ts";
import { projectReplace } from "./project_replace/mod.ts";
import { readFile } from "./read_file/mod.ts";
import { referenceTools } from "./reference/mod.ts";
import { searchFiles } from "./search_files/mod.ts";
import { securityPolicy } from "./security_policy.ts";
import { serverInfo } from "./server_info.ts";
import { writeFile } from "./write_file.ts";
import { wsl } from "./wsl/mod.ts";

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
  archive,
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
