// What the main thread and the core say to each other. Every value here survives structured cloning.
import type { Machine, Root } from "../base/machine.ts";
import type { Settings } from "../base/settings.ts";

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
  /** Replaces the core's roots for this call, while a core for new roots is starting. It only ever narrows them. */
  roots?: Root[];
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
  changed?: string[];
  /** The files whose text a search returned. */
  read?: string[];
  /** What those paths, and the relative ones in the arguments, start from. */
  root?: string;
}

/** `facts` come only with --log-dir, and never go to the client. */
export type CoreReply = CallReply & {
  facts?: CallFacts;
  /** The call failed, and Landlock no longer lets this core into one of its roots. */
  shutOut?: true;
};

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
