// The references in a regex's replacement text.
import { ToolError } from "../../base/errors.ts";

const REFERENCE = /\$(?:([$&])|(\d\d?)|<(\w+)>|\{(\w+)\})/g;
/** `\1` and `\g<name>`. A doubled backslash is matched so that it is passed over. */
const BACKSLASH_REFERENCE = /\\\\|\\([1-9])|\\g<(\w+)>/g;

function groupIn(match: RegExpExecArray, name: string): string | undefined {
  if (/^\d+$/.test(name)) return Number(name) < match.length ? match[Number(name)] ?? "" : undefined;
  return match.groups && name in match.groups ? match.groups[name] ?? "" : undefined;
}

/** A reference to a group that the pattern lacks is plain text, as `$1` is in a shell script. */
export function expandReplacement(template: string, match: RegExpExecArray): string {
  return template.replace(REFERENCE, (whole, sign?: string, digits?: string, angled?: string, braced?: string) => {
    if (sign) return sign === "$" ? "$" : match[0];
    if (!digits) return groupIn(match, angled ?? braced!) ?? whole;
    return groupIn(match, digits) ?? groupIn(match, digits[0])?.concat(digits.slice(1)) ?? whole;
  });
}

/**
 * Reads sed's `\1` and Python's `\g<name>` as references, if `regex` has the group and the template has no `$`
 * reference. `note` says so. Throws VALIDATION for sed's changes of case.
 */
export function translateReplacement(typed: string, regex: RegExp): { template: string; note?: string } {
  if (!/\\[1-9g]/.test(typed)) return { template: typed };
  // The empty choice matches at once, and shows which groups there are.
  const groups = new RegExp(`|${regex.source}`, regex.flags).exec("")!;
  const unescaped = typed.replaceAll("$$", "");
  if (expandReplacement(unescaped, groups) !== unescaped) return { template: typed };
  let note: string | undefined;
  const template = typed.replace(BACKSLASH_REFERENCE, (whole, digit?: string, name = digit) => {
    if (name === undefined || groupIn(groups, name) === undefined) return whole;
    const ours = /^\d/.test(name) ? `$${name}` : `$<${name}>`;
    note ??= `${whole} in the replacement was read as ${ours}. To write it as text, use (?:...) in the pattern.`;
    return /^\d/.test(name) ? `$${name.padStart(2, "0")}` : ours;
  });
  if (note && /\\[ULul]\$/.test(template)) {
    const hint = "Write $1 for a group, and make one edit for each text whose case is to change.";
    throw new ToolError("VALIDATION", "A replacement cannot change letter case with \\U or \\L.", hint);
  }
  return { template, note };
}
