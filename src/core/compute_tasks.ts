import type { TaskName } from "../threads/compute_messages.ts";

/** Every task that a compute Worker can run. Each loads on first use. */
export const TASKS: Record<TaskName, () => Promise<{ name: TaskName }>> = {
  check_data: async () => (await import("../code/data/syntax.ts")).checkData,
  compare_texts: async () => (await import("../tools/diff_files/compare_texts.ts")).compareTexts,
  compile_search: async () => (await import("../search/content/query.ts")).compileSearch,
  credentials: async () => (await import("../code/checks/tasks.ts")).findCredentials,
  dangerous_calls: async () => (await import("../code/checks/tasks.ts")).findDangerousCalls,
  definitions: async () => (await import("../code/definitions/definitions.ts")).findDefinitions,
  diff_versions: async () => (await import("../text/diff/versions.ts")).diffVersions,
  first_error: async () => (await import("../code/checks/new_error.ts")).findFirstError,
  lint: async () => (await import("../code/checks/tasks.ts")).lintTree,
  match_edits: async () => (await import("../text/edit/edit_request.ts")).matchEdits,
  match_globs: async () => (await import("../text/glob/glob.ts")).matchGlobs,
  match_lines: async () => (await import("../search/content/line_matcher.ts")).matchLines,
  place_patch: async () => (await import("../text/patch/apply.ts")).placePatch,
  rename_by_regex: async () => (await import("../text/rename_by_regex.ts")).renameByRegex,
  repeated_json_keys: async () => (await import("../code/data/formats.ts")).repeatedJsonKeys,
  reprint_script: async () => (await import("../tools/minify_js/reprint.ts")).reprintScript,
  shell: async () => (await import("../tools/bash/shell_task.ts")).shellTask,
  sql_definitions: async () => (await import("../code/definitions/definitions.ts")).findSqlDefinitions,
  sql_uses: async () => (await import("../code/definitions/uses.ts")).findSqlUses,
  uses: async () => (await import("../code/definitions/uses.ts")).findUses,
  whole_diff: async () => (await import("../text/diff/whole_diff.ts")).wholeDiff,
};
