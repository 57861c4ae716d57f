import type { FileContext } from "../files/context.ts";
import type { Journal } from "../journal/journal.ts";
import type { BrokerService } from "../threads/broker_messages.ts";

/** What an operation needs, beside the plan that it fills. */
export interface OperationContext extends FileContext {
  readonly journal: Journal;
  readonly broker: BrokerService;
}

/** What a planner adds to the result that every change gets. */
export interface ChangeNotes {
  /** More result fields, such as `replacements`. They are shown in the text too. */
  fields?: Record<string, unknown>;
  /** Sentences for the caller. They are the `note` field, and lines of the text. */
  remarks?: string[];
  /** What a tool that takes `allow_rewrite` would have refused. It goes in `risk_warning`. */
  rewrites?: string[];
  /** More sentences for `risk_warning`. */
  risks?: string[];
  /** The diff would only repeat what the caller sent, so --compact-mode leaves it out. */
  isExact?: boolean;
  /** Some of the work was skipped. */
  partial?: boolean;
  /** List as many files as fit, not just the first few dozen. */
  listsEveryFile?: boolean;
}
