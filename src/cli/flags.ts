// Every flag of the server. Parsing and --help both come from this table.
import { StartError } from "../base/errors.ts";
import { LOG_LEVELS } from "../base/log.ts";
import { DAY, DEFAULT_SETTINGS as DEFAULTS } from "../base/settings.ts";
import { choice, ignored, refused, root, setting, toggle } from "./flag_kinds.ts";
import { addRoot, type Flag } from "./invocation.ts";
import {
  readAlias,
  readBoolean,
  readCount,
  readDuration,
  readEncoding,
  readList,
  readPattern,
  readSize,
  readText,
  readToolNames,
} from "./values.ts";

/** The smallest result that can hold an error with its hint. */
const LEAST_RESPONSE_SIZE = 512;

const FOLDERS: Flag[] = [
  {
    name: "allowed-paths",
    value: "DIR,DIR",
    help: "Read-write folders, the same as DIR...",
    apply: ({ settings }, text) => readList(text).forEach((path) => addRoot(settings, path, "write")),
  },
  root("read-root", "read", "A folder that is only read. The innermost root decides. Repeatable."),
  root("ask-root", "ask", "A folder that is read freely and changed only with your approval. Repeatable."),
  {
    name: "alias",
    value: "NAME=DIR",
    help: "A path whose first segment is NAME means DIR. It grants nothing. Repeatable.",
    apply: ({ settings }, text) => Object.assign(settings.aliases, Object.fromEntries([readAlias(text)])),
  },
  choice(
    "roots-mode",
    "rootsMode",
    ["auto", "replace", "union", "ignore"],
    "The client's roots count only when no folder is given (auto), take the place of the read-write folders, join them, or never count.",
  ),
];

const LIMITS: Flag[] = [
  toggle("readonly", "readonly", "Refuse every change, and leave out the tools that only change things."),
  {
    name: "deny",
    value: "GLOB",
    help: "What matches is listed, but cannot be read or changed. Gitignore style. Repeatable.",
    apply: ({ settings }, text) => settings.rules.push({ pattern: readPattern(text), level: "protected" }),
  },
  {
    name: "file-security-config",
    value: "FILE",
    help: 'Rules as {"version": 1, "rules": [{"pattern": "*.log", "level": "append_only"}]}. ' +
      "The levels are normal, append_only, read_only, protected and hidden; the strictest match wins.",
    async apply({ settings }, text): Promise<void> {
      if (settings.rulesFile) throw new StartError("It is given twice. Put all the rules in one file.");
      const { path, rules } = (await import("./rules_file.ts")).readRulesFile(readText(text));
      settings.rulesFile = path;
      settings.rules.push(...rules);
    },
  },
  {
    name: "allow-secret",
    value: "GLOB",
    help: "Lift the built-in protection of secrets (.env, keys, .ssh) from what matches. Repeatable.",
    apply: ({ settings }, text) => settings.allowedSecrets.push(readPattern(text)),
  },
  toggle("allow-secrets", "allowAllSecrets", "Lift it from all of them."),
  choice(
    "confirm",
    "confirm",
    ["never", "destructive", "writes"],
    "Ask you before deletes and overwrites, or before every change.",
  ),
  setting(
    "mutation-budget",
    "N",
    "mutationBudget",
    (text) => readCount(text, 0),
    "Refuse changes after N have been applied.",
  ),
  choice(
    "auto-occ",
    "autoOcc",
    ["off", "warn", "block"],
    "What happens to a change without expected_hash when the file was changed outside since it was last seen.",
  ),
  choice(
    "landlock",
    "landlock",
    ["auto", "off", "require"],
    "The kernel's fence on Linux: where it is known to work, never, or as a condition of starting.",
  ),
];

const HISTORY: Flag[] = [
  setting(
    "backup-dir",
    "DIR",
    "backupDir",
    readText,
    "Where history and trash are kept. Default: FENCEFS_BACKUP_DIR, or your per-user state folder.",
  ),
  setting(
    "backup-max-age",
    "AGE",
    "backupMaxAge",
    readDuration,
    `How long a change can be undone. Default: ${DEFAULTS.backupMaxAge / DAY}d.`,
  ),
  setting("backup-max-count", "N", "backupMaxCount", readCount, "How many changes are kept. Default: no limit."),
  setting(
    "backup-max-size",
    "SIZE",
    "backupMaxSize",
    readSize,
    `How much history is kept. Default: ${DEFAULTS.backupMaxSize / 1024 ** 3}GB.`,
  ),
  setting(
    "trash-max-age",
    "AGE",
    "trashMaxAge",
    readDuration,
    `How long deleted files are kept, whatever their size. Default: ${DEFAULTS.trashMaxAge / DAY}d.`,
  ),
  toggle(
    "keep-history",
    "keepHistory",
    "Let no tool erase anything for good: a permanent delete goes to the trash, and cleanup and purge_trash are refused.",
  ),
  toggle("bak", "bak", "Also leave NAME.bak beside a file that is overwritten or edited."),
];

const TOOLS_AND_RESULTS: Flag[] = [
  choice(
    "profile",
    "profile",
    ["ultra", "strict", "reference"],
    "All the tools, the essential ones, or those of @modelcontextprotocol/server-filesystem (which implies --roots-mode=replace and 4MB results).",
  ),
  {
    name: "disable-tools",
    value: "NAME,NAME",
    help: "Leave these tools out.",
    apply: async ({ settings }, text) => settings.disabledTools.push(...await readToolNames(text)),
  },
  toggle("shell", "shell", "Add the bash tool: a built-in shell that runs no programs."),
  toggle("compact-mode", "compact", "Shorter text, which does not echo what the agent just sent."),
  {
    name: "lean",
    help: "As --compact-mode, and the structured fields leave the same out.",
    apply({ settings }, text): void {
      settings.lean = readBoolean(text);
      settings.compact ||= settings.lean;
    },
  },
  toggle("line-numbers", "lineNumbers", "Number the lines of a read by default."),
  choice("output", "output", ["both", "text"], "Send each result as text and as structured content, or only as text."),
  setting(
    "max-response-size",
    "SIZE",
    "maxResponseSize",
    (text) => readSize(text, LEAST_RESPONSE_SIZE),
    `The bound on each form of a result. Default: ${DEFAULTS.maxResponseSize / 1024}KB.`,
  ),
  setting(
    "max-search-results",
    "N",
    "maxSearchResults",
    readCount,
    `Matches on one page. Default: ${DEFAULTS.maxSearchResults}.`,
  ),
  setting("max-list-items", "N", "maxListItems", readCount, `Entries on one page. Default: ${DEFAULTS.maxListItems}.`),
  setting(
    "fallback-encoding",
    "LABEL",
    "fallbackEncoding",
    readEncoding,
    "The encoding of text that is neither UTF-8 nor marked by a BOM, such as windows-1252.",
  ),
];

const GIT: Flag[] = [
  toggle("git-network", "gitNetwork", "Allow git push and fetch, and the issue tools."),
  toggle("issues", "issues", "Allow github_issues and gitlab_issues to use the network."),
  {
    name: "git-remote-allow",
    value: "HOST,HOST/OWNER",
    help: "The only remotes and issue trackers that may be reached.",
    apply({ settings }, text): void {
      const entries = readList(text);
      const wrong = entries.length === 0
        ? text
        : entries.find((entry) => !/^[\w.:[\]-]+(\/[^\s:@*]*)?$/.test(entry) || entry.includes(":/"));
      if (wrong !== undefined) throw new StartError(`"${wrong}" is not a host or host/owner, such as github.com/acme.`);
      settings.gitRemoteAllow.push(...entries);
    },
  },
  toggle("git-hooks", "gitHooks", "Let git run hooks and filters. The agent can then run any code that they call."),
];

const PROGRAM: Flag[] = [
  choice(
    "ripgrep",
    "ripgrep",
    ["auto", "off"],
    "Speed up searches with the bundled ripgrep. The results are the same.",
  ),
  choice(
    "index",
    "index",
    ["auto", "always", "off"],
    "Index large trees in the background, on Linux. `always` indexes any tree, and searches wait for it. " +
      "The results are the same.",
  ),
  setting(
    "log-dir",
    "DIR",
    "logDir",
    readText,
    "Keep operations.jsonl there: one line for each call, with its paths and outcome and never any content. Default: FENCEFS_LOG_DIR.",
  ),
  choice("log-level", "logLevel", LOG_LEVELS, "How much is logged on stderr."),
  {
    name: "debug",
    help: "The same as --log-level=debug.",
    apply: ({ settings }, text) => readBoolean(text) && (settings.logLevel = "debug"),
  },
  { name: "version", help: "Print the version.", apply: (it, text) => readBoolean(text) && (it.print = "version") },
  { name: "help", help: "Print this page.", apply: (it, text) => readBoolean(text) && (it.print = "help") },
  { name: "h", apply: (it) => it.print = "help" },
];

const FROM_OTHER_SERVERS: Flag[] = [
  ignored("cache-size", "SIZE"),
  ignored("cache-ttl", "AGE"),
  ignored("parallel-ops", "N"),
  ignored("binary-threshold", "SIZE"),
  ignored("vscode-api"),
  ignored("risk-threshold-*", "N"),
  ignored("risk-occurrences-*", "N"),
  refused(
    "hooks-*",
    "Hooks are never run, so a check that you rely on would be skipped. Remove the flag; --confirm and --deny can guard changes.",
  ),
  refused("insecure-open", "There is no mode without a fence. Remove the flag and name the folders to serve."),
];

/** By the heading that they have in the help. */
export const FLAG_GROUPS: Readonly<Record<string, readonly Flag[]>> = {
  "Folders": FOLDERS,
  "Limits on the agent": LIMITS,
  "History": HISTORY,
  "Tools and results": TOOLS_AND_RESULTS,
  "Git and issues": GIT,
  "The program": PROGRAM,
};

export const SERVER_FLAGS: readonly Flag[] = [...Object.values(FLAG_GROUPS).flat(), ...FROM_OTHER_SERVERS];
