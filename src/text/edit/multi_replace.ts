// Several replacements in one text, all or none.
import { ToolError } from "../../base/errors.ts";
import { clipChars } from "../clip.ts";
import { lineNumbersAt } from "../positions.ts";
import { applyEdits, collectEdits, composeEdits } from "./compose.ts";
import type { MatchMethod } from "./match_lines.ts";
import { findReplacement, type Replacement, type ReplaceRequest } from "./replace.ts";
import type { Edit } from "./splicer.ts";

const ALL_EDITS_MS = 20_000;
/** How many failures get a message. Later ones are listed by their code alone. */
const EXPLAINED_FAILURES = 5;
const LOOSEST_FIRST: readonly MatchMethod[] = ["indentation", "trailing_whitespace", "exact"];

function merged(text: string, earlier: readonly Edit[], added: Edit[]): Edit[] {
  const edits = collectEdits([...earlier, ...added].sort((a, b) => a.start - b.start));
  const clash = edits.find((edit, index) => index > 0 && edit.start < edits[index - 1].end);
  if (!clash) return edits;
  const message = `old_text overlaps an earlier edit, on line ${lineNumbersAt(text, [clash.start])[0]}.`;
  throw new ToolError("VALIDATION", message, "Join the two into one edit.");
}

/** `earlier` and one more replacement, as edits of `text`. */
function withOneMore(text: string, earlier: Edit[], request: ReplaceRequest): Replacement & { edits: Edit[] } {
  const inOriginal = (): Replacement & { edits: Edit[] } => {
    const found = findReplacement(text, request);
    return { ...found, edits: merged(text, earlier, collectEdits(found.edits)) };
  };
  if (earlier.length === 0 || text.includes(request.oldText)) return inOriginal();
  const current = applyEdits(text, earlier);
  // An exact match in what earlier edits made is better than a loose one in the original.
  if (!current.includes(request.oldText)) {
    try {
      return inOriginal();
    } catch (error) {
      if (!(error instanceof ToolError && error.code === "NO_MATCH")) throw error;
    }
  }
  const found = findReplacement(current, request);
  return { ...found, edits: composeEdits(earlier, current, collectEdits(found.edits)) };
}

function refusal(failures: Map<number, ToolError>, total: number): ToolError {
  const explained = [...failures.keys()].slice(0, EXPLAINED_FAILURES);
  const edits = Array.from({ length: total }, (_, index) => {
    const error = failures.get(index);
    const reason = error && explained.includes(index) && { message: clipChars(error.message, 300), ...error.details };
    return { index, outcome: error?.code ?? "ok", ...reason };
  });
  const { code, message, hint } = failures.get(explained[0])!;
  const next = code === "AMBIGUOUS" ? "Add neighbouring lines to old_text, or give that edit replace_all." : hint;
  return new ToolError(
    code,
    `${failures.size} of ${total} edits failed, so none was made. edits[${explained[0]}]: ${message}`,
    `${next} Then send all the edits again.`,
    { edits },
  );
}

/**
 * Each `oldText` is sought in the original, and only if it is not there, in what the earlier ones made. An error has
 * the code of the first failure, and lists every request's index and outcome. `method` is the loosest one used.
 */
export function findReplacements(text: string, requests: readonly ReplaceRequest[]): Replacement {
  if (requests.length === 0) throw new ToolError("VALIDATION", "edits is empty.", "Give at least one edit.");
  const deadline = performance.now() + ALL_EDITS_MS;
  const failures = new Map<number, ToolError>();
  const methods = new Set<MatchMethod | undefined>();
  let [edits, count] = [[] as Edit[], 0];
  for (const [index, request] of requests.entries()) {
    if (performance.now() > deadline) {
      throw new ToolError("TIMEOUT", `Matching was stopped at edits[${index}].`, "Send fewer edits in one call.");
    }
    try {
      const found = withOneMore(text, edits, request);
      [edits, count] = [found.edits, count + found.count];
      methods.add(found.method);
    } catch (error) {
      if (!(error instanceof ToolError) || error.code === "TIMEOUT") throw error;
      failures.set(index, error);
    }
  }
  if (failures.size > 0) throw refusal(failures, requests.length);
  return { edits, count, method: LOOSEST_FIRST.find((method) => methods.has(method)) };
}
