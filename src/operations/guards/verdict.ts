// Turns what the guards found into a refusal, or into the warnings and notes of a result.
import { ToolError } from "../../base/errors.ts";
import type { Finding } from "../../journal/plan/advice.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import type { ChangeNotes } from "../context.ts";
import { stepNotes } from "./step_notes.ts";

const MOST_OF_A_KIND = 3;

/**
 * A planner's notes, with the guards' added. Taking a change back trips no guard.
 * @param allowRewrite The call's `allow_rewrite`. Undefined for a tool that does not take it.
 */
export function withVerdict(plan: Plan, notes: ChangeNotes, allowRewrite?: boolean): ChangeNotes {
  if (plan.reverses || plan.takesBack.length > 0 || plan.restoresNames) {
    return { ...notes, isExact: !notes.remarks?.length };
  }
  const findings = plan.advice.findings.filter(({ kind }) => !allowRewrite || kind === "note");
  const rewrite = findings.find(({ kind }) => kind === "rewrite");
  if (rewrite && allowRewrite === false) {
    throw new ToolError(
      "REWRITE_BLOCKED",
      rewrite.message,
      `${rewrite.hint} If it is meant, pass allow_rewrite: true.`,
    );
  }
  const sentences = (kind: Finding["kind"]): string[] => {
    const all = findings.filter((finding) => finding.kind === kind);
    const more = all.length > MOST_OF_A_KIND ? [`The like holds for ${all.length - MOST_OF_A_KIND} more.`] : [];
    const first = all.slice(0, MOST_OF_A_KIND);
    return [...first.map(({ message, hint }) => kind === "loss" ? `${message} ${hint}` : message), ...more];
  };
  return {
    ...notes,
    rewrites: sentences("rewrite"),
    risks: sentences("loss"),
    remarks: [...notes.remarks ?? [], ...sentences("unread"), ...sentences("note"), ...stepNotes(plan)],
  };
}
