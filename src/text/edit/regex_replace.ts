// Turns matchers and their replacements into edits of a view.
import { ToolError } from "../../base/errors.ts";
import { clipChars } from "../clip.ts";
import { compilePattern, type Matcher, RegexMatcher } from "../matcher.ts";
import { patternAdvice } from "../pattern/advice.ts";
import { expandReplacement, translateReplacement } from "../pattern/replacement.ts";
import { choose, type Picking, requireSought } from "./choose.ts";
import { applyEdits, collectEdits, composeEdits } from "./compose.ts";
import { assertNotRewrite } from "./rewrite_guard.ts";
import type { Edit } from "./splicer.ts";
import { type LineRange, spanOfLines } from "./within_lines.ts";

export interface RegexRule {
  pattern: string;
  /** In the view's form. */
  replacement: string;
  /** Only so many of the first matches count. Absent, or under 1, means all. */
  limit?: number;
}

export interface RegexRequest extends Picking {
  /** Each works on the result of those before it. */
  rules: readonly RegexRule[];
  /** The rules were made from literal texts, so no spelling in them is a mistake. */
  literal?: boolean;
  wholeWord?: boolean;
  ignoreCase?: boolean;
  allowRewrite?: boolean;
  /** Only matches that lie within these lines count. */
  lines?: LineRange;
}

function compile(pattern: string, { ignoreCase, wholeWord, called = "pattern" }: RegexRequest): RegexMatcher {
  requireSought(pattern, called);
  const hint = 'Use JavaScript syntax, or mode: "search_replace" for literal text.';
  return new RegexMatcher(compilePattern(pattern, { ignoreCase, anchors: "line" }, hint), wholeWord);
}

function quoted(pattern: string): string {
  return JSON.stringify(clipChars(pattern, 80));
}

function templateOf(
  rule: RegexRule,
  { regex }: RegexMatcher,
  { literal }: RegexRequest,
): { template: string; note?: string } {
  return literal ? { template: rule.replacement } : translateReplacement(rule.replacement, regex);
}

function* editsOf(text: string, matcher: Matcher, rule: RegexRule): Generator<Edit> {
  let left = rule.limit && rule.limit > 0 ? rule.limit : Infinity;
  for (const { start, end, captures } of matcher.matches(text)) {
    // No line begins after the last line's ending, though ^ and $ match there.
    if (start === text.length && text.endsWith("\n")) return;
    yield { start, end, text: expandReplacement(rule.replacement, captures) };
    if (--left === 0) return;
  }
}

interface Replaced {
  edits: Edit[];
  count: number;
  /** The indexes of the rules that found nothing. */
  unmatched: number[];
  /** How the replacements were read, where that is not as written. */
  notes: string[];
}

function replaceInTurn(text: string, request: RegexRequest): Replaced {
  const matchers = request.rules.map(({ pattern }) => compile(pattern, request));
  let [edits, count] = [[] as Edit[], 0];
  const unmatched: number[] = [];
  const notes = new Set<string>();
  const span = spanOfLines(text, request.lines ?? { first: 1, last: Infinity });
  for (const [index, rule] of request.rules.entries()) {
    const current = applyEdits(text, edits);
    const { template, note } = templateOf(rule, matchers[index], request);
    if (note) notes.add(note);
    const confined = current.slice(span.start, current.length - (text.length - span.end));
    const isOutside = request.lines !== undefined && confined === "";
    const found = isOutside ? [] : collectEdits(editsOf(confined, matchers[index], { ...rule, replacement: template }));
    for (const edit of found) {
      edit.start += span.start;
      edit.end += span.start;
    }
    if (found.length === 0) {
      unmatched.push(index);
      continue;
    }
    const choice = choose(current, found.map(({ start }) => start), request);
    edits = composeEdits(edits, current, found.slice(choice.first, choice.first + choice.count));
    count += choice.count;
  }
  return { edits, count, unmatched, notes: [...notes] };
}

/** NO_MATCH if no rule finds anything. Also throws VALIDATION, AMBIGUOUS, REWRITE_BLOCKED or TOO_LARGE. */
export function findRegexReplacement(text: string, request: RegexRequest): Replaced {
  const found = replaceInTurn(text, request);
  if (found.count === 0) {
    const { rules } = request;
    throw new ToolError(
      "NO_MATCH",
      rules.length === 1 ? `The regex ${quoted(rules[0].pattern)} matches nothing.` : "None of the patterns matches.",
      [
        ...request.literal ? [] : patternAdvice(rules[0].pattern),
        "Read the file and check the pattern. Every line ends in \\n here, and . does not cross lines.",
      ].join(" "),
    );
  }
  // A group can carry the file's own text into the result, so only what the caller wrote is judged.
  if (!request.allowRewrite) assertNotRewrite(text, { ...found.edits[0], text: request.rules[0].replacement });
  return found;
}

/** A function that runs the rules on a short text, such as a table's value. It gives undefined if none matches. */
export function replacerOf(request: RegexRequest): (text: string) => string | undefined {
  const matchers = request.rules.map(({ pattern }) => compile(pattern, request));
  const rules = request.rules.map((rule, index) => ({
    ...rule,
    replacement: templateOf(rule, matchers[index], request).template,
  }));
  return (text) => {
    let result: string | undefined;
    for (const [index, rule] of rules.entries()) {
      const found = [...editsOf(result ?? text, matchers[index], rule)];
      if (found.length > 0) result = applyEdits(result ?? text, found);
    }
    return result;
  };
}
