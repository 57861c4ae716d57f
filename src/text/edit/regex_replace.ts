// Turns matchers and their replacements into edits of a view.
import { ToolError } from "../../base/errors.ts";
import { clipChars } from "../clip.ts";
import { compilePattern, type Matcher, RegexMatcher } from "../matcher.ts";
import { choose, type Picking, requireSought } from "./choose.ts";
import { applyEdits, collectEdits, composeEdits } from "./compose.ts";
import type { Replacement } from "./replace.ts";
import { assertNotRewrite } from "./rewrite_guard.ts";
import type { Edit } from "./splicer.ts";

const REFERENCE = /\$(?:([$&])|(\d\d?)|<(\w+)>|\{(\w+)\})/g;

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
  wholeWord?: boolean;
  ignoreCase?: boolean;
  allowRewrite?: boolean;
}

function compile(pattern: string, { ignoreCase, wholeWord, called = "pattern" }: RegexRequest): Matcher {
  requireSought(pattern, called);
  const hint = 'Use JavaScript syntax, or mode: "search_replace" for literal text.';
  return new RegexMatcher(compilePattern(pattern, { ignoreCase, anchors: "line" }, hint), wholeWord);
}

function quoted(pattern: string): string {
  return JSON.stringify(clipChars(pattern, 80));
}

/** A reference to a group that the pattern lacks is plain text, as `$1` is in a shell script. */
function expand(template: string, match: RegExpExecArray): string {
  const group = (name: string): string | undefined => {
    if (/^\d+$/.test(name)) return Number(name) < match.length ? match[Number(name)] ?? "" : undefined;
    return match.groups && name in match.groups ? match.groups[name] ?? "" : undefined;
  };
  return template.replace(REFERENCE, (whole, sign?: string, digits?: string, angled?: string, braced?: string) => {
    if (sign) return sign === "$" ? "$" : match[0];
    if (!digits) return group(angled ?? braced!) ?? whole;
    return group(digits) ?? group(digits[0])?.concat(digits.slice(1)) ?? whole;
  });
}

function* editsOf(text: string, matcher: Matcher, rule: RegexRule): Generator<Edit> {
  let left = rule.limit && rule.limit > 0 ? rule.limit : Infinity;
  for (const { start, end, captures } of matcher.matches(text)) {
    // No line begins after the last line's ending, though ^ and $ match there.
    if (start === text.length && text.endsWith("\n")) return;
    yield { start, end, text: expand(rule.replacement, captures) };
    if (--left === 0) return;
  }
}

function replaceInTurn(text: string, request: RegexRequest): { edits: Edit[]; count: number; unmatched: number[] } {
  const matchers = request.rules.map(({ pattern }) => compile(pattern, request));
  let [edits, count] = [[] as Edit[], 0];
  const unmatched: number[] = [];
  for (const [index, rule] of request.rules.entries()) {
    const current = applyEdits(text, edits);
    const found = collectEdits(editsOf(current, matchers[index], rule));
    if (found.length === 0) {
      unmatched.push(index);
      continue;
    }
    const choice = choose(current, found.map(({ start }) => start), request);
    edits = composeEdits(edits, current, found.slice(choice.first, choice.first + choice.count));
    count += choice.count;
  }
  return { edits, count, unmatched };
}

/**
 * `unmatched` has the indexes of the rules that found nothing; if none found anything it is NO_MATCH. Also throws
 * VALIDATION, AMBIGUOUS, REWRITE_BLOCKED or TOO_LARGE.
 */
export function findRegexReplacement(text: string, request: RegexRequest): Replacement & { unmatched: number[] } {
  const found = replaceInTurn(text, request);
  if (found.count === 0) {
    const { rules } = request;
    throw new ToolError(
      "NO_MATCH",
      rules.length === 1 ? `The regex ${quoted(rules[0].pattern)} matches nothing.` : "None of the patterns matches.",
      "Read the file and check the pattern. Every line ends in \\n here, and . does not cross lines.",
    );
  }
  // A group can carry the file's own text into the result, so only what the caller wrote is judged.
  if (!request.allowRewrite) assertNotRewrite(text, { ...found.edits[0], text: request.rules[0].replacement });
  return found;
}
