import type * as z from "zod";
import type { Settings } from "../base/settings.ts";
import type { Journal } from "../journal/journal.ts";
import type { Plan } from "../journal/plan/plan.ts";
import type { ChangeNotes } from "../operations/context.ts";
import type { Policy } from "../policy/policy.ts";
import type { BrokerService } from "../threads/broker_messages.ts";
import type { ContentBlock, FenceReport } from "../threads/core_messages.ts";
import type { Job } from "../threads/job.ts";
import type { CoreMemory } from "./call_stats.ts";

export type Status = "ok" | "empty" | "partial" | "applied" | "simulated";

/** The text and the data are each the whole answer, and each fits in `settings.maxResponseSize`. */
export interface ToolResult {
  /** One text block, or several blocks. */
  text: string | ContentBlock[];
  /** Fields that are undefined are left out. */
  data: { status: Status } & Record<string, unknown>;
}

export type Planner = (plan: Plan) => Promise<ChangeNotes | void>;

export interface Intent {
  /** What a person is asked to allow. */
  description: string;
  /** Real paths, whose roots may ask for approval. */
  paths: string[];
  destructive: boolean;
}

export interface ChangeOptions {
  /** Makes it a dry run for a reason other than the call's `dry_run`. Nothing can turn one off. */
  dryRun?: boolean;
}

export interface ToolContext {
  readonly settings: Settings;
  readonly policy: Policy;
  readonly journal: Journal;
  readonly broker: BrokerService;
  readonly fences: FenceReport;
  readonly job: Job;
  readonly memory: CoreMemory;
  /** The tools that this server lists. */
  readonly catalog: readonly Tool[];
  /**
   * The only way to change files. It runs `planner` under the lock, perhaps twice, then commits the plan. It obeys the
   * call's `dry_run`, `expected_hash` and `diff_format` by itself.
   */
  change(planner: Planner, options?: ChangeOptions): Promise<ToolResult>;
  /** For a change that no plan can hold, such as emptying the trash: runs `work` if --readonly, the budget and the user allow. */
  changeWithoutUndo<T>(intent: Intent, work: () => Promise<T>): Promise<T>;
}

export type FieldType = "string" | "integer" | "number" | "boolean" | "object" | "string[]" | "object[]";

export interface Example {
  purpose: string;
  args: Record<string, unknown>;
}

/** One definition gives a tool's schema, validation, help and page in docs/tools.md. */
export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  /** A sentence or two. Every client loads it, so detail belongs in `details`. */
  summary: string;
  /** Markdown for `help` and the docs. */
  details?: string;
  /** No unions. `.describe()` goes into the catalog; `.meta({ help })` is shown only by `help` and the docs. */
  input: Input;
  /** Unadvertised names that only this tool accepts, each with the parameter that it stands for. */
  synonyms?: Readonly<Record<string, string>>;
  /** The top-level result fields, beside `status`, `truncated`, `hidden_count` and `continuation`. */
  returns: Readonly<Record<string, FieldType>>;
  /** "always" tools are not listed under --readonly. */
  changes: "never" | "sometimes" | "always";
  /**
   * For a "sometimes" tool: true if this call can change nothing, so it need not wait for earlier changes. Without it,
   * every call waits.
   */
  onlyReads?(args: z.output<Input>): boolean;
  /** It can overwrite or remove what exists. */
  destructive?: boolean;
  /** Repeating a call changes nothing more. Implied by `changes: "never"`. */
  idempotent?: boolean;
  /** It reaches beyond this machine. */
  openWorld?: boolean;
  /** The tests run these in order, on the project in tests/support/example_project.ts. */
  examples: readonly Example[];
  run(args: z.output<Input>, context: ToolContext): ToolResult | Promise<ToolResult>;
}

/** What reading arguments needs of a tool. */
export type ToolInput<Input extends z.ZodObject = z.ZodObject> = Pick<Tool<Input>, "name" | "input" | "synonyms">;

export function defineTool<Input extends z.ZodObject>(tool: Tool<Input>): Tool {
  return tool;
}
