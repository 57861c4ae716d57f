// Every kind of edit behind one function.
import { compute } from "../../threads/compute.ts";
import type { Job } from "../../threads/job.ts";
import { defineTask, totalLength } from "../../threads/task.ts";
import { isQuickRegex } from "../caller_regex.ts";
import type { TextDocument } from "./document.ts";
import { findInsertion, findRangeEdit, type InsertRequest, type RangeRequest } from "./line_edits.ts";
import { findReplacements } from "./multi_replace.ts";
import { packEdits, unpackEdits } from "./packed_edits.ts";
import { findRegexReplacement, type RegexRequest } from "./regex_replace.ts";
import { findReplacement, type Replacement, type ReplaceRequest } from "./replace.ts";

/** Texts are as the caller sent them, so one request serves any number of files. */
export type EditRequest =
  | { kind: "replace" } & ReplaceRequest
  | { kind: "multi"; edits: readonly ReplaceRequest[] }
  | { kind: "regex" } & RegexRequest
  | { kind: "range" } & RangeRequest
  | { kind: "insert" } & InsertRequest;

/** `unmatched` is as in `findRegexReplacement`. */
export type FoundEdits = Replacement & { unmatched?: number[] };

/**
 * Literal matching is surely quick in a text up to this long, and up to this product of it and what is sought. V8 finds
 * a text as short as the probe in linear time.
 */
const QUICK = { length: 64 * 1024, product: 4_000_000, probe: 200 };

export const matchEdits = defineTask({
  name: "match_edits",
  hint: "Look for a more distinctive text, send fewer edits, or use a regex without nested repeats such as (a+)+.",
  size: ({ text }: { text: string; request: EditRequest }) => text.length,
  mayRunAway: true,
  place: ({ text, request }) =>
    isSurelyQuick(text, request) ? "inline" : request.kind === "regex" ? "worker" : undefined,
  run({ text, request }) {
    const found = findInView(text, request);
    return { ...found, edits: packEdits(found.edits) };
  },
});

type View = Pick<TextDocument, "text" | "toView">;

/** The edits to give to `document.splice`. `place` is for a caller that knows where the task should run. */
export async function findEdits(
  document: View,
  request: EditRequest,
  job: Job,
  place?: "inline" | "worker",
): Promise<FoundEdits> {
  const task = place ? { ...matchEdits, place: () => place } : matchEdits;
  const found = await compute(job, task, { text: document.text, request: inView(document, request) });
  return { ...found, edits: unpackEdits(found.edits) };
}

function isSurelyQuick(text: string, request: EditRequest): boolean {
  if (request.kind === "multi") return false;
  if (request.kind === "regex") {
    if (request.rules.length !== 1) return false;
    const [{ pattern, replacement }] = request.rules;
    const isShort = text.length <= QUICK.length && text.length * replacement.length <= QUICK.product;
    return isShort && isQuickRegex(pattern, text.length);
  }
  const sought = request.kind === "range" ? "" : request.oldText;
  if (totalLength([text, request.newText]) <= QUICK.length && text.length * sought.length <= QUICK.product) return true;
  return request.kind === "replace" && hasOneExactMatch(text, request);
}

/** That is quicker to find than the text is to copy to a Worker, and the copy would double the memory of an edit. */
function hasOneExactMatch(text: string, { oldText, newText, ignoreCase, wholeWord }: ReplaceRequest): boolean {
  if (ignoreCase || wholeWord || totalLength([oldText, newText]) > QUICK.length) return false;
  const start = oldText.slice(0, QUICK.probe);
  const at = text.indexOf(start);
  return at >= 0 && text.startsWith(oldText, at) && !text.includes(start, at + 1);
}

function inView(document: View, request: EditRequest): EditRequest {
  const viewed = <Texts extends ReplaceRequest>(texts: Texts): Texts => ({
    ...texts,
    oldText: document.toView(texts.oldText),
    newText: document.toView(texts.newText),
  });
  switch (request.kind) {
    case "replace":
    case "insert":
      return viewed(request);
    case "multi":
      return { ...request, edits: request.edits.map(viewed) };
    case "range":
      return { ...request, newText: document.toView(request.newText) };
    case "regex": {
      const rules = request.rules.map((rule) => ({ ...rule, replacement: document.toView(rule.replacement) }));
      return { ...request, rules };
    }
  }
}

/** `findEdits` for a plain string, inside a task. */
export function findInView(text: string, request: EditRequest): FoundEdits {
  switch (request.kind) {
    case "replace":
      return findReplacement(text, request);
    case "multi":
      return findReplacements(text, request.edits);
    case "insert":
      return findInsertion(text, request);
    case "range":
      return findRangeEdit(text, request);
    case "regex":
      return findRegexReplacement(text, request);
  }
}
