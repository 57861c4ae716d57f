// Every kind of edit behind one function.
import type { TextDocument } from "./document.ts";
import { findInsertion, findRangeEdit, type InsertRequest, type RangeRequest } from "./line_edits.ts";
import { findReplacements } from "./multi_replace.ts";
import { findRegexReplacement, type RegexRequest } from "./regex_replace.ts";
import { findReplacement, type Replacement, type ReplaceRequest } from "./replace.ts";

/** Texts are as the caller sent them, so one request serves any number of files. */
export type EditRequest =
  | { kind: "replace" } & ReplaceRequest
  | { kind: "multi"; edits: readonly ReplaceRequest[] }
  | { kind: "regex" } & RegexRequest
  | { kind: "range" } & RangeRequest
  | { kind: "insert" } & InsertRequest;

/** The edits to give to `document.splice`. `unmatched` is as in `findRegexReplacement`. */
export function findEdits(document: TextDocument, request: EditRequest): Replacement & { unmatched?: number[] } {
  const { text } = document;
  const inView = <Texts extends ReplaceRequest>(texts: Texts): Texts => ({
    ...texts,
    oldText: document.toView(texts.oldText),
    newText: document.toView(texts.newText),
  });
  switch (request.kind) {
    case "replace":
      return findReplacement(text, inView(request));
    case "multi":
      return findReplacements(text, request.edits.map(inView));
    case "insert":
      return findInsertion(text, inView(request));
    case "range":
      return findRangeEdit(text, { ...request, newText: document.toView(request.newText) });
    case "regex": {
      const rules = request.rules.map((rule) => ({ ...rule, replacement: document.toView(rule.replacement) }));
      return findRegexReplacement(text, { ...request, rules });
    }
  }
}
