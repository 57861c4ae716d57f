// What the core may ask of git. The broker builds each command line from these, and checks them again.

export type GitAction =
  | "status"
  | "diff"
  | "show"
  | "log"
  | "blame"
  | "add"
  | "commit"
  | "restore"
  | "branch"
  | "init"
  | "remote"
  | "push"
  | "fetch";

export interface GitRequest {
  action: GitAction;
  /** A real folder in the repository. */
  folder: string;
  /** Real paths. Empty means the whole repository. */
  paths: string[];
  /** Say what would happen, and change nothing. */
  dryRun: boolean;
  rev?: string;
  staged?: boolean;
  output?: "stat" | "name-only" | "full" | "file";
  startLine?: number;
  endLine?: number;
  limit?: number;
  update?: boolean;
  message?: string;
  name?: string;
  checkout?: boolean;
  delete?: boolean;
  force?: boolean;
  remote?: string;
}

/** A file as git has it. With neither bytes nor a link target, git does not have it. */
export interface StoredFile {
  path: string;
  bytes?: Uint8Array;
  linkTarget?: string;
  executable: boolean;
}

export interface GitAnswer {
  /** The real path that names in the output start from: the work tree's top, or the root inside it. */
  repository: string;
  output: string;
  /** The output stops before git did. */
  isCut?: boolean;
  notes?: string[];
  fields?: Record<string, string>;
  /** For a restore of the work tree, which the core writes, so that it can be undone. */
  files?: StoredFile[];
}

export function changesRepository({ action, name }: Pick<GitRequest, "action" | "name">): boolean {
  return action === "branch"
    ? name !== undefined
    : !["status", "diff", "show", "log", "blame", "remote"].includes(action);
}
