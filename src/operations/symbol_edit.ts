// Edits that name their place by a definition, or by a Markdown heading.
import { ToolError } from "../base/errors.ts";
import { namedList } from "../base/wording.ts";
import { type Definition, definitionsOf, findSymbol } from "../code/definitions/definitions.ts";
import { headingsOf, isMarkdown } from "../code/definitions/headings.ts";
import { gapBeside, linesWithComment, removal, spanOf } from "../code/definitions/layout.ts";
import { examineTree, type ParseContext } from "../code/parse.ts";
import { findMultilineStrings } from "../code/tokens.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import { openDocument } from "../files/open_document.ts";
import type { Plan } from "../journal/plan/plan.ts";
import { findEdits } from "../text/edit/edit_request.ts";
import { indentAt, levelChange, shiftLines } from "../text/edit/reindent.ts";
import { assertNotRewrite } from "../text/edit/rewrite_guard.ts";
import type { Edit } from "../text/edit/splicer.ts";
import type { TextDocument } from "../text/edit/document.ts";
import { lineEnd } from "../text/positions.ts";
import type { ChangeNotes, OperationContext } from "./context.ts";
import type { EditArguments } from "./edit_input.ts";
import { editRequest } from "./edit_modes.ts";
import { spliceText } from "./edit_text.ts";

type Arguments = Partial<EditArguments>;

const STARTS_WITH_COMMENT = /^(\/[/*]|#(?![[\w])|<#)/;

/** The one definition or section of this name. */
export async function symbolIn(name: string, text: string, symbol: string, context: ParseContext): Promise<Definition> {
  const definitions = isMarkdown(name)
    ? headingsOf(text)
    : (await definitionsOf(context, name, text, true))?.definitions;
  if (!definitions) {
    const message = `${name} has no symbols to edit: its name is not that of Markdown or of a known language.`;
    throw new ToolError("VALIDATION", message, "Name the place by its text or its lines.");
  }
  return findSymbol(definitions, symbol);
}

/** Around a syntax error, a definition's last line may be wrong. */
export function requireWhole(definition: Definition): Definition {
  if (!definition.hasError) return definition;
  throw new ToolError(
    "VALIDATION",
    `${definition.qualified} could not be parsed whole.`,
    "Use start_line and end_line.",
  );
}

export async function planSymbolEdit(
  args: Arguments,
  file: AllowedPath,
  plan: Plan,
  context: OperationContext,
): Promise<ChangeNotes> {
  if (args.start_line || args.end_line) {
    throw new ToolError("VALIDATION", "Both symbol and a range of lines are given.", "Send one of them.");
  }
  const document = await openDocument(context, plan, file, args.encoding);
  const definition = await symbolIn(file.shown, document.text, args.symbol!, context);
  const matchesText = args.old_text || args.pattern || args.anchor || args.edits?.length || args.patterns?.length;
  if (matchesText || args.regex || args.mode === "regex" || args.mode === "search_replace") {
    const { edits, count, method, notes = [], unmatched = [] } = await editsInside(definition, args, document, plan);
    spliceText(plan, file, document, edits, args.encoding);
    return {
      fields: { replacements: count, match_method: method },
      remarks: [...notes, ...namedList("Matched nothing", unmatched.map((index) => `patterns[${index}]`))],
    };
  }
  const edit = await editOfWhole(requireWhole(definition), args, file.shown, document, context);
  if (!args.allow_rewrite) assertNotRewrite(document.text, edit);
  spliceText(plan, file, document, [edit], args.encoding);
  return {};
}

async function editsInside(
  definition: Definition,
  args: Arguments,
  document: TextDocument,
  { job }: Plan,
): ReturnType<typeof findEdits> {
  const { text } = document;
  const span = spanOf(definition, text);
  const indent = indentAt(text, span.start);
  const start = text.endsWith(`\n${indent}`, span.start) ? span.start - indent.length : span.start;
  const end = span.sharesLines ? span.end : Math.min(text.length, lineEnd(text, span.end) + 1);
  // Empty lines stand for those above, so that an error gives the file's line numbers.
  const above = "\n".repeat(definition.startLine - 1);
  const part = { text: above + text.slice(start, end), toView: (sent: string) => document.toView(sent) };
  const found = await findEdits(part, editRequest({ ...args, allow_rewrite: true }), job).catch((error) => {
    throw error instanceof ToolError ? error.about(`In ${definition.qualified}`) : error;
  });
  const shift = start - above.length;
  const edits = [...found.edits].filter((edit) => edit.end >= above.length)
    .map((edit) => ({ start: Math.max(start, edit.start + shift), end: edit.end + shift, text: edit.text }));
  if (!args.allow_rewrite && edits.length === 1) assertNotRewrite(text, edits[0]);
  return { ...found, edits, count: Math.min(found.count, edits.length || found.count) };
}

async function editOfWhole(
  definition: Definition,
  args: Arguments,
  name: string,
  document: TextDocument,
  context: ParseContext,
): Promise<Edit> {
  const { text } = document;
  const deletes = args.mode === "delete_range";
  if (deletes ? args.new_text || args.position : args.new_text === undefined) {
    const hint = 'Send new_text to replace it, with position to insert beside it, or mode: "delete_range" alone.';
    throw new ToolError(
      "VALIDATION",
      deletes ? "delete_range takes no new_text or position." : "new_text is required.",
      hint,
    );
  }
  const side = args.position ?? (args.mode === "insert" ? "after" : undefined);
  const sent = document.toView(args.new_text ?? "").replace(/^\s*\n/, "").trimEnd();
  if (sent === "" && side) throw new ToolError("VALIDATION", "new_text is empty.", "Give the lines to insert.");
  if (sent === "") return removal(definition, text);
  const span = spanOf(definition, text);
  const indent = indentAt(text, span.start);
  const code = isMarkdown(name) ? sent : await indented(sent, indent, name, text, context);
  if (side) {
    const { start, end } = linesWithComment(definition, text);
    const gap = "\n".repeat(1 + gapBeside(definition, text, name));
    const at = side === "before" ? start : lineEnd(text, end - 1);
    return { start: at, end: at, text: side === "before" ? indent + code + gap : gap + indent + code };
  }
  const bringsComment = definition.commentLine && !span.sharesLines && STARTS_WITH_COMMENT.test(code);
  const start = bringsComment ? linesWithComment(definition, text).start + indent.length : span.start;
  // A field's semicolon or a property's comma lies outside its definition.
  const repeatsEnd = /[;,]/.test(text[span.end] ?? "") && code.endsWith(text[span.end]);
  return { start, end: span.end + (repeatsEnd ? 1 : 0), text: code };
}

/** The code as it stands at `indent`, without the indent of its first line. */
async function indented(
  sent: string,
  indent: string,
  name: string,
  text: string,
  context: ParseContext,
): Promise<string> {
  const code = sent.trimStart();
  // Code that was copied from its first word on has the file's indent on every other line.
  const isCopied = sent === code && /^[ \t]+(?:[})\]]|end\b)/.test(code.slice(code.lastIndexOf("\n") + 1)) &&
    indentAt(code, code.length) === indent && !/\n\S/.test(code);
  const from = isCopied ? indent : indentAt(sent, 0);
  const levels = levelChange(sent.replaceAll(`\n${from}`, "\n").trimStart(), text);
  if (from === indent && !levels) return code;
  const fixed = await examineTree(context, findMultilineStrings, {
    name: name.replace(/\.(vue|svelte|html?)$/i, ".ts"),
    text: code,
  });
  return shiftLines(code, { from, to: indent, levels, fixed });
}
