// Several replacements in one text, all or none.
import { ToolError } from "../../base/errors.ts";
import { clipChars } from "../clip.ts";
import { collectEdits } from "./compose.ts";
import { EditSet } from "./edit_set.ts";
import { indexLiterals } from "./literal_index.ts";
import type { MatchMethod } from "./match_lines.ts";
import { findReplacement, type Replacement, type ReplaceRequest } from "./replace.ts";

/** How many failures get a message. Later ones are listed by their code alone. */
const EXPLAINED_FAILURES = 5;
const LOOSEST_FIRST: readonly MatchMethod[] = ["indentation", "trailing_whitespace", "exact"];

/** Adds one more replacement to `edits`. `knownStarts` are its offsets in the original. */
function addOne(edits: EditSet, request: ReplaceRequest, knownStarts?: readonly number[]): Replacement {
  const inOriginal = (): Replacement => {
    const found = findReplacement(edits.text, { ...request, knownStarts });
    edits.add(collectEdits(found.edits));
    return found;
  };
  if (edits.isEmpty || (knownStarts ? knownStarts.length > 0 : edits.text.includes(request.oldText))) {
    return inOriginal();
  }
  // An exact match in what earlier edits made is better than a loose one in the original.
  if (!edits.result().includes(request.oldText)) {
    try {
      return inOriginal();
    } catch (error) {
      if (!(error instanceof ToolError && error.code === "NO_MATCH")) throw error;
    }
  }
  const found = findReplacement(edits.result(), request);
  edits.addToResult(collectEdits(found.edits));
  return found;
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
  const failures = new Map<number, ToolError>();
  const methods = new Set<MatchMethod | undefined>();
  const starts = indexLiterals(text, requests.map((request) => request.oldText));
  const edits = new EditSet(text);
  let count = 0;
  for (const [index, request] of requests.entries()) {
    try {
      const found = addOne(edits, request, request.ignoreCase ? undefined : starts.get(request.oldText));
      count += found.count;
      methods.add(found.method);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      failures.set(index, error);
    }
  }
  if (failures.size > 0) throw refusal(failures, requests.length);
  return { edits: edits.inOrder(), count, method: LOOSEST_FIRST.find((method) => methods.has(method)) };
}
