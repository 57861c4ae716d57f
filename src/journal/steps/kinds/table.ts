import type { Step } from "../steps.ts";
import * as contents from "./contents.ts";
import * as entries from "./entries.ts";
import type { StepKind } from "./kind.ts";
import * as moves from "./moves.ts";

/** A new kind of step does not compile until it is here. */
const KINDS: { [Op in Step["op"]]: StepKind<Op, never> } = { ...contents, ...entries, ...moves };

/** The kind of any step. Give its methods that step, and the paths that were laid out from its `ends`. */
export function stepKind(step: Step): StepKind<Step["op"], never> {
  return KINDS[step.op];
}
