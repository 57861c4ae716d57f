import { LIMITS } from "./limits.ts";

export const RULE_LEVELS = ["normal", "append_only", "read_only", "protected", "hidden"] as const;
export type RuleLevel = typeof RULE_LEVELS[number];

/** One of the owner's rules: a gitignore-style pattern, or an absolute path inside a root. */
export interface Rule {
  pattern: string;
  level: RuleLevel;
}

export type RootAccess = "write" | "ask" | "read";

/** A root as the owner or the client named it, in any accepted spelling. */
export interface RootRequest {
  path: string;
  access: RootAccess;
}

/** What the owner chose. Plain data, so that it crosses threads. Sizes are bytes and ages are milliseconds. */
export interface Settings {
  roots: RootRequest[];
  rootsMode: "auto" | "replace" | "union" | "ignore";
  /** First path segment to the folder that it stands for. */
  aliases: Record<string, string>;
  profile: "ultra" | "strict" | "reference";
  disabledTools: string[];
  shell: boolean;
  landlock: "auto" | "off" | "require";
  /** The process is someone else's, so none of its permissions are revoked. */
  embedded?: boolean;
  ripgrep: "auto" | "off";
  index: "auto" | "always" | "off";

  readonly: boolean;
  rules: Rule[];
  /** The real path of the file that `rules` came from. It is hidden. */
  rulesFile?: string;
  allowAllSecrets: boolean;
  allowedSecrets: string[];
  confirm: "never" | "destructive" | "writes";
  mutationBudget?: number;
  autoOcc: "off" | "warn" | "block";

  /** Absent means the OS's per-user state folder. */
  backupDir?: string;
  backupMaxAge: number;
  backupMaxCount?: number;
  backupMaxSize: number;
  trashMaxAge: number;
  keepHistory: boolean;
  bak: boolean;

  gitNetwork: boolean;
  issues: boolean;
  /** Hosts, or host/owner. Empty allows any. */
  gitRemoteAllow: string[];
  gitHooks: boolean;

  compact: boolean;
  /** The fields leave out what `compact` leaves out of the text. It implies `compact`. */
  lean: boolean;
  lineNumbers: boolean;
  output: "both" | "text";
  maxResponseSize: number;
  maxSearchResults: number;
  maxListItems: number;
  fallbackEncoding?: string;
  /** The folder of the audit log: its real path once a server has started. It is hidden. */
  logDir?: string;
  logLevel: "error" | "warn" | "info" | "debug";
}

export const DAY = 24 * 60 * 60 * 1000;

export const DEFAULT_SETTINGS: Readonly<Settings> = {
  roots: [],
  rootsMode: "auto",
  aliases: {},
  profile: "ultra",
  disabledTools: [],
  shell: false,
  landlock: "auto",
  ripgrep: "auto",
  index: "auto",
  readonly: false,
  rules: [],
  allowAllSecrets: false,
  allowedSecrets: [],
  confirm: "never",
  autoOcc: "warn",
  backupMaxAge: 14 * DAY,
  backupMaxSize: 2 * 1024 ** 3,
  trashMaxAge: 30 * DAY,
  keepHistory: false,
  bak: false,
  gitNetwork: false,
  issues: false,
  gitRemoteAllow: [],
  gitHooks: false,
  compact: false,
  lean: false,
  lineNumbers: false,
  output: "both",
  maxResponseSize: LIMITS.result.value,
  maxSearchResults: LIMITS.searchPage.value,
  maxListItems: LIMITS.listPage.value,
  logLevel: "info",
};

/** What a profile starts from, before any flag. */
export function defaultsFor(profile: Settings["profile"]): Settings {
  const defaults: Settings = { ...structuredClone(DEFAULT_SETTINGS), profile };
  return profile === "reference" ? { ...defaults, rootsMode: "replace", maxResponseSize: 4 * 1024 ** 2 } : defaults;
}
