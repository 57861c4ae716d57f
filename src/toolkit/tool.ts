import type * as z from "zod";
import type { Settings } from "../base/settings.ts";
import type { Journal } from "../journal/journal.ts";
import type { Plan } from "../journal/plan/plan.ts";
import type { ChangeNotes } from "../operations/context.ts";
import type { Policy } from "../policy/policy.ts";
import type { BrokerService } from "../threads/broker_messages.ts";
import type { FenceReport } from "../threads/core_messages.ts";
import type { Job } from "../threads/job.ts";
import type { CoreMemory } from "./call_stats.ts";
import type { CommonFields, Output, Text } from "./output.ts";
import type { ChangeReport } from "./report/change_report.ts";

/** A result in both of its forms. Each is the whole answer, and each fits in `settings.maxResponseSize`. */
export interface ToolResult {
  text: Text;
  /** Fields that are undefined are left out. */
  data: CommonFields & { backup_id?: string } & Record<string, unknown>;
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
  /** The planner runs before the lock is taken. If it plans nothing, no lock, store or right to write is needed. */
  mayOnlyRead?: boolean;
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
  change(planner: Planner, options?: ChangeOptions): Promise<ChangeReport>;
  /** For a change that no plan can hold, such as emptying the trash: runs `work` if --readonly, the budget and the user allow. */
  changeWithoutUndo<T>(intent: Intent, work: () => Promise<T>): Promise<T>;
}

export interface Example {
  purpose: string;
  args: Record<string, unknown>;
}

/** What is known of a tool without running it. Its schemas, validation, help and manual page come from this. */
interface Description<Input extends z.ZodObject, Schema extends z.ZodObject> {
  name: string;
  /** A sentence or two. Every client loads it, so detail belongs in `details`. */
  summary: string;
  /** Markdown for `help` and the docs. */
  details?: string;
  /** No unions. `.describe()` goes into the catalog; `.meta({ help })` is shown only by `help` and the docs. */
  input: Input;
  /** Unadvertised names that only this tool accepts, each with the parameter that it stands for. */
  synonyms?: Readonly<Record<string, string>>;
  /** Rewrites a call that came in a shape which is accepted but not advertised. It gets the arguments as they were sent. */
  otherForms?(args: Record<string, unknown>): Record<string, unknown>;
  /** The result's fields, beside the common ones. Clients get only the type of each top-level field. */
  output: Schema;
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
}

export interface ToolDefinition<Input extends z.ZodObject, Schema extends z.ZodObject, Result, Loaded>
  extends Description<Input, Schema> {
  /** Imports what is slow to load, at the first call. `run` gets the module as its third argument. */
  load?(): Promise<Loaded>;
  run(args: z.output<Input>, context: ToolContext, loaded: Loaded): Result | Promise<Result>;
  /** Makes the text form of a result. It is pure. */
  render(result: NoInfer<Result>, args: z.output<Input>, loaded: Loaded): Text;
}

export interface Tool extends Description<z.ZodObject, z.ZodObject> {
  call(args: Record<string, unknown>, context: ToolContext): Promise<ToolResult>;
}

/** What reading arguments needs of a tool. */
export type ToolInput<Input extends z.ZodObject = z.ZodObject> = Pick<
  Description<Input, z.ZodObject>,
  "name" | "input" | "synonyms" | "otherForms"
>;

export function defineTool<
  Input extends z.ZodObject,
  Schema extends z.ZodObject,
  Result extends Output<Schema>,
  Loaded,
>(definition: ToolDefinition<Input, Schema, Result, Loaded>): Tool {
  const { load, run, render, ...description } = definition;
  return {
    ...description,
    async call(args: z.output<Input>, context): Promise<ToolResult> {
      const loaded = await load?.() as Loaded;
      const result = await run(args, context, loaded);
      const { textOnly: _, ...data }: Output<z.ZodObject> = result;
      return { text: render(result, args, loaded), data };
    },
  };
}
