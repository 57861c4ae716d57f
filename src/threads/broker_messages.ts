// What the core asks of the broker. Every value here survives structured cloning.
import type { GitAnswer, GitRequest } from "./git_messages.ts";
import type { IndexService } from "./index_messages.ts";
import type { IssueAnswer, IssueRequest } from "./issue_messages.ts";

export type Grammar =
  | "python"
  | "javascript"
  | "typescript"
  | "tsx"
  | "go"
  | "rust"
  | "c"
  | "cpp"
  | "java"
  | "ruby"
  | "php"
  | "csharp"
  | "bash"
  | "powershell"
  | "kotlin";

/** The git ignore files that bear on a root from outside it. */
export interface OuterIgnores {
  /** The user's own file. */
  global?: Uint8Array;
  /** For each folder from the repository's top down to the root's parent: its files, and the name that leads on. */
  above: { files: Uint8Array[]; next: string }[];
}

/** What the core asks of the broker, which checks each request again. */
export interface BrokerService extends IndexService {
  /** Makes a link at `path`, whose real parent folder must be inside a writable root or the store. */
  symlink(request: { path: string; target: string; toFolder: boolean }): Promise<void>;
  /**
   * Gives the temporary file or folder `to` exactly the ACLs and extended attributes of `from`. False if some could not
   * be read or set, as anywhere but on Linux. Both must be inside a writable root or the store.
   */
  copyAttributes(request: { from: string; to: string }): Promise<boolean>;
  /**
   * The real paths, in no order, of the regular files directly in `folders` that may hold
   * one of the literals in any encoding, or that could not be read. Links are never followed or named.
   * With ASCII literals, `ignoreCase` folds ASCII only. Undefined if ripgrep cannot say.
   * Rejects with NOT_ALLOWED if a folder is outside the roots.
   */
  candidateFiles(
    request: { folders: string[]; literals: string[]; ignoreCase: boolean },
  ): Promise<string[] | undefined>;
  /** Empty for a folder outside the roots. */
  outerIgnores(root: string): Promise<OuterIgnores>;
  /** The WebAssembly of a grammar, or of the runtime that they share. Rejects with TOOL_UNAVAILABLE. */
  parserCode(name: Grammar | "runtime" | "patterns" | "pdfium"): Promise<Uint8Array>;
  git(request: GitRequest): Promise<GitAnswer>;
  githubIssues(request: IssueRequest): Promise<IssueAnswer>;
  gitlabIssues(request: IssueRequest): Promise<IssueAnswer>;
  /** Runs ripgrep to learn its version, or says why searches go without it. */
  ripgrepStatus(): Promise<{ version: string } | { problem: string }>;
}
