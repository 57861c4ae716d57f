// Chooses which of several matches an edit changes.
import { ToolError } from "../../base/errors.ts";
import { assertWellFormed } from "../encoding/codec.ts";
import { countError } from "./replace_errors.ts";

/** Which matches to change. With none of these options, there must be exactly one. */
export interface Picking {
  replaceAll?: boolean;
  expectedCount?: number;
  /** 1 is the first match and -1 the last. */
  occurrence?: number;
  /** The parameter that errors name. The default is old_text. */
  called?: string;
}

/** A run of matches, by index. */
export interface Choice {
  first: number;
  count: number;
}

/** Throws if the text to find is empty or holds half a character. */
export function requireSought(sought: string, called: string): void {
  assertWellFormed(sought);
  if (sought !== "") return;
  throw new ToolError("VALIDATION", `${called} is empty.`, "Give the text to find. write_file creates and appends.");
}

/** `starts` are the offsets of one or more matches. Throws VALIDATION, NO_MATCH or AMBIGUOUS. */
export function choose(text: string, starts: readonly number[], picking: Picking): Choice {
  const { occurrence, expectedCount, replaceAll, called = "old_text" } = picking;
  if (occurrence !== undefined) {
    validateOccurrence(picking);
    if (Math.abs(occurrence) <= starts.length) {
      return { first: occurrence > 0 ? occurrence - 1 : starts.length + occurrence, count: 1 };
    }
    const hint = `Pass an occurrence from 1 to ${starts.length}, or -1 for the last.`;
    throw countError("NO_MATCH", text, starts, { called, but: `, so there is no occurrence ${occurrence}`, hint });
  }
  if (expectedCount !== undefined && expectedCount !== starts.length) {
    const hint = `Check those lines, then pass expected_replacements: ${starts.length} or change ${called}.`;
    const but = `, but expected_replacements is ${expectedCount}`;
    throw countError("AMBIGUOUS", text, starts, { called, but, hint });
  }
  if (starts.length > 1 && !replaceAll && expectedCount === undefined) {
    const hint = `Add neighbouring lines to ${called} until it is unique.`;
    const offers = {
      occurrence: "Or pass occurrence to pick one.",
      ...called !== "anchor" && { replace_all: "To change them all, pass replace_all." },
    };
    throw countError("AMBIGUOUS", text, starts, { called, hint, offers });
  }
  return { first: 0, count: starts.length };
}

function validateOccurrence({ occurrence, replaceAll, expectedCount = 1 }: Picking): void {
  if (occurrence === 0) {
    throw new ToolError("VALIDATION", "occurrence cannot be 0.", "Pass 1 for the first match, or -1 for the last.");
  }
  if (replaceAll || expectedCount !== 1) {
    const message = "occurrence picks one match, but replace_all or expected_replacements asks for several.";
    throw new ToolError("VALIDATION", message, "Pass only one of them.");
  }
}
