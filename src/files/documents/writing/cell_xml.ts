// A spreadsheet cell from what a caller typed.
import { ToolError } from "../../../base/errors.ts";
import { element, escapeXml } from "./markup.ts";

/** Excel's own limits. */
export const SHEET = { rows: 1_048_576, columns: 16_384, cellText: 32_767, formula: 8192, digits: 15 };

/** Functions that came after Excel 2007 are stored with a prefix, and are unknown names without it. */
const NEWER_FUNCTION =
  /(?<![\w.])(CONCAT|DAYS|IFNA|IFS|ISOWEEKNUM|MAXIFS|MINIFS|NUMBERVALUE|RANK\.(?:AVG|EQ)|STDEV\.[PS]|SWITCH|TEXTAFTER|TEXTBEFORE|TEXTJOIN|VAR\.[PS]|XLOOKUP|XMATCH|XOR)(?=\()/gi;
const QUOTED = /("(?:[^"]|"")*"|'(?:[^']|'')*')/;

export type CellContent = { value: string } | { formula: string };

/** Leading zeros and long strings of digits are identifiers, which a number would not give back. */
function isPlainNumber(value: string): boolean {
  const whole = /^-?(0|[1-9]\d*)(\.\d+)?$/.exec(value)?.[1];
  return whole !== undefined && whole.length <= SHEET.digits;
}

/** `attributes` are its address and style. `prefix` is the sheet's XML prefix. */
export function cellXml(attributes: { r: string; s?: string }, content: CellContent, prefix = ""): string {
  const cell = (inner: string, t?: string): string => element(`${prefix}c`, { ...attributes, t }, inner);
  if ("formula" in content) return cell(element(`${prefix}f`, {}, escapeXml(storedFormula(content.formula))));
  const { value } = content;
  if (value === "") return cell("");
  if (isPlainNumber(value)) return cell(element(`${prefix}v`, {}, value));
  if (value.length > SHEET.cellText) {
    const message = `The text for ${attributes.r} is over ${SHEET.cellText} characters, the most that a cell holds.`;
    throw new ToolError("TOO_LARGE", message, "Split it over several cells.");
  }
  // Excel reads _x0041_ as the letter A, unless the underscore is written in that way itself.
  const text = escapeXml(value.replace(/\r\n?/g, "\n").replace(/_(?=x[\da-f]{4}_)/gi, "_x005F_"));
  return cell(element(`${prefix}is`, {}, element(`${prefix}t`, { "xml:space": "preserve" }, text)), "inlineStr");
}

/** Excel takes a file with a malformed formula for a damaged one, so the common slips are refused. */
function storedFormula(typed: string): string {
  const formula = typed.trim().replace(/^=/, "");
  const pieces = formula.split(QUOTED);
  const code = pieces.map((piece, at) => at % 2 === 0 ? piece : "x").join("").replace(/\{[^{}]*\}/g, "x");
  let depth = 0;
  for (const character of code) {
    if (character === "(" && depth >= 0) depth++;
    if (character === ")") depth--;
  }
  if (!formula || depth !== 0 || /["';]|[-+*/^&,=<>]$/.test(code) || formula.length > SHEET.formula) {
    const hint = "Write it as in English Excel, with commas between arguments and every bracket and quote closed.";
    throw new ToolError("VALIDATION", `The formula ${JSON.stringify(typed.slice(0, 80))} is not well formed.`, hint);
  }
  return pieces.map((piece, at) => at % 2 === 0 ? piece.replace(NEWER_FUNCTION, "_xlfn.$1") : piece).join("");
}
