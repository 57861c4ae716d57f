// What the three threads say to each other. Every value here survives structured cloning.
import type { GitAnswer, GitRequest } from "./git_requests.ts";
import type { IssueAnswer, IssueRequest } from "./issue_requests.ts";
import type { RootAccess, Settings } from "./settings.ts";

/** One row of the mount table. */
export interface Mount {
  point: string;
  type: string;
  source: string;
  options: string;
  /** The folder of the source that a bind mount shows. */
  subfolder?: string;
}

/** A part of the disk that treats letter case in one way: a mount, or a folder that differs from its parent. */
export interface Volume {
  top: string;
  /** Undefined until a probe has told. */
  ignoresCase?: boolean;
}

/** The platform as a value, so that the path logic of every OS runs on any machine. */
export interface Machine {
  os: "linux" | "darwin" | "windows";
  home?: string;
  /** Empty where there is no mount table. */
  mounts: Mount[];
  /** Outermost first. Absent until the roots are known. */
  volumes?: Volume[];
  /** Set inside WSL. */
  wslDistro?: string;
}

export interface Root {
  /** Absolute and normal, with its links unresolved. */
  given: string;
  /** With every link resolved. Equals `given` while the root is missing. */
  real: string;
  access: RootAccess;
  /** Why the root cannot be used now, such as "does not exist". */
  problem?: string;
}

export interface StoreLocation {
  /** The real path of a folder that exists, unless there is a `problem`. */
  path: string;
  problem?: string;
}

/** The fences as they really are around one core. */
export interface FenceReport {
  denoPermissions: boolean;
  landlock: boolean;
  networkAllowed: boolean;
  /** One sentence for each fence that is off, saying why. */
  notes: string[];
}

export interface CoreSetup {
  settings: Settings;
  machine: Machine;
  /** The first is the workspace. */
  roots: Root[];
  store: StoreLocation;
  fences: FenceReport;
  /** Names this server in the history. It outlives any one core. */
  serverId: string;
  /** One counter on shared memory: the changes that this server has applied. */
  appliedChanges: Int32Array;
}

export interface CallRequest {
  /** Unique among this server's calls. */
  id: number;
  tool: string;
  args: Record<string, unknown>;
  wantsProgress: boolean;
  /** Asked in place of the tool, by a command. The reply has an `answer`. */
  question?: HistoryQuestion;
  /** The name that the client gave. */
  client?: string;
}

/** A method of the history service and its argument. `Questions` in history/mod.ts has the types. */
export interface HistoryQuestion {
  name: string;
  request: unknown;
}

export type ContentBlock =
  | { type: "text"; text: string }
  | { type: "image" | "audio"; data: string; mimeType: string }
  | { type: "resource"; resource: { uri: string; mimeType: string; blob: string } };

/** An MCP tool result. */
export type CallReply = {
  content: ContentBlock[];
  structuredContent?: Record<string, unknown>;
  isError?: boolean;
  /** Only for a `question`. */
  answer?: unknown;
};

export type ObjectSchema = { type: "object"; properties?: Record<string, object>; required?: string[] };

export type ListedTool = {
  name: string;
  description: string;
  inputSchema: ObjectSchema;
  outputSchema?: ObjectSchema;
  annotations: Record<"readOnlyHint" | "destructiveHint" | "idempotentHint" | "openWorldHint", boolean>;
};

/** What the audit log needs to know of a call that succeeded. */
export interface CallFacts {
  status?: string;
  backupId?: string;
  /** As results show them. */
  changed: string[];
}

/** `facts` come only with --log-dir, and never go to the client. */
export type CoreReply = CallReply & { facts?: CallFacts };

export interface ProbeRequest {
  /** A readable file outside the roots and the store. */
  outside: string;
  /** A link to it, in a folder that the core may read. */
  link?: string;
  /** Whether Deno would prompt for a permission that is missing. */
  onTerminal: boolean;
}

/** For each try, the code or name of the error that stopped it. Undefined if nothing did. */
export interface ProbeOutcome {
  policy?: string;
  direct?: string;
  throughLink?: string;
  linkTried: boolean;
  /** Whether the core holds the network permission. */
  network: boolean;
}

export interface Progress {
  progress: number;
  total?: number;
  message?: string;
}

/** "unavailable" means that the client has no way to ask a person. */
export type Approval = "approved" | "denied" | "unavailable";

/** What the main thread asks of the core. */
export interface CoreService {
  /** Never rejects: a failure is a reply with `isError`. */
  call(request: CallRequest): Promise<CoreReply>;
  listTools(): Promise<ListedTool[]>;
  /** Tries to get past each fence, for `doctor`. No tool call leads here. */
  probe(request: ProbeRequest): Promise<ProbeOutcome>;
  cancel(callId: number): Promise<void>;
  /** Cancels every running call, and resolves once their changes to files have rolled back or finished. */
  cancelAll(): Promise<void>;
  /** Closes the store. Call it when no call is running. */
  close(): Promise<void>;
}

/** What the core asks of the main thread. */
export interface HostService {
  approve(callId: number, message: string): Promise<Approval>;
  progress(callId: number, progress: Progress): Promise<void>;
  /** Resolves a path that is spelled outside the core's permissions. Undefined if it cannot be resolved. */
  realPath(path: string): Promise<string | undefined>;
}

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
  | "csharp";

/** What the core asks of the broker, which checks each request again. */
export interface BrokerService {
  /** Makes a link at `path`, whose real parent folder must be inside a writable root or the store. */
  symlink(request: { path: string; target: string; toFolder: boolean }): Promise<void>;
  /**
   * Gives the temporary file or folder `to` exactly the ACLs and extended attributes of `from`. False if some could not
   * be read or set, as anywhere but on Linux. Both must be inside a writable root or the store.
   */
  copyAttributes(request: { from: string; to: string }): Promise<boolean>;
  /**
   * The real paths, in no order, of the regular files directly in `folders`, or at any depth in `trees`, that may hold
   * one of the ASCII literals in any encoding, or that could not be read. Links are never followed or named.
   * `ignoreCase` folds ASCII only. Undefined if ripgrep cannot say.
   * Rejects with NOT_ALLOWED if a folder is outside the roots.
   */
  candidateFiles(
    request: { folders: string[]; trees: string[]; literals: string[]; ignoreCase: boolean },
  ): Promise<string[] | undefined>;
  /** The WebAssembly of a grammar, or of the runtime that they share. Rejects with TOOL_UNAVAILABLE. */
  parserCode(name: Grammar | "runtime"): Promise<Uint8Array>;
  git(request: GitRequest): Promise<GitAnswer>;
  githubIssues(request: IssueRequest): Promise<IssueAnswer>;
  gitlabIssues(request: IssueRequest): Promise<IssueAnswer>;
  /** Runs ripgrep to learn its version, or says why searches go without it. */
  ripgrepStatus(): Promise<{ version: string } | { problem: string }>;
}
