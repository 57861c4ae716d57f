import type { AllowedPath } from "../disk/allowed_path.ts";
import type { History } from "../journal/history.ts";
import type { Journal } from "../journal/journal.ts";
import type { PlanView } from "../journal/plan/plan_view.ts";
import type { Change } from "../journal/store/changes.ts";
import type { Policy } from "../policy/policy.ts";
import type { Job } from "../threads/job.ts";
import { Draft } from "./draft.ts";
import { type Entry, Span } from "./span.ts";

/** What every part of the service works from. */
export interface Sources {
  policy: Policy;
  journal: Journal;
  history: History;
  job: Job;
}

/** Finds and reads a span's entries as they are now, in the roots or in the trash. It follows no link. */
export class Present {
  readonly span: Span;
  readonly view: PlanView;

  /** `changes` are oldest first, and reach to the newest. */
  constructor(changes: readonly Change[], private readonly sources: Sources) {
    const { journal, policy, job } = sources;
    this.span = new Span(changes, journal.paths.inStore("trash").real, policy.machine);
    this.view = journal.view(job);
  }

  /** Undefined if it is gone, or a rule covers it. */
  locate(entry: Entry): AllowedPath | undefined {
    const { journal, policy, history } = this.sources;
    const names = this.span.namesInTrash(entry);
    const real = this.span.pathOf(entry);
    const path = names ? journal.paths.inStore("trash", ...names) : real && history.canRead(real) && policy.at(real);
    return path && this.view.kind(path) ? path : undefined;
  }

  draft(entry: Entry): Draft {
    return new Draft(this.view, this.locate(entry), this.sources.history);
  }
}
