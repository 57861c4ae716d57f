// Reads edit_file's arguments as one kind of edit.
import { ToolError } from "../base/errors.ts";
import type { EditRequest } from "../text/edit/edit_request.ts";
import type { EditArguments } from "./edit_input.ts";

type Arguments = Partial<EditArguments>;
type Name = keyof Arguments;
type Mode = NonNullable<Arguments["mode"]> | "edits" | "patterns";

const MATCHING: Name[] = ["whole_word", "case_sensitive"];
const REPLACING: Name[] = ["old_text", "new_text", "regex", "replace_all", "expected_replacements", "occurrence"];

/** The parameters that each mode obeys, beside those that all do. */
const OBEYED: Record<Mode, Name[]> = {
  replace: [...REPLACING, ...MATCHING],
  search_replace: ["pattern", "replacement", ...REPLACING, ...MATCHING],
  regex: ["pattern", "replacement", ...REPLACING, ...MATCHING],
  patterns: ["patterns", "regex", "replace_all", ...MATCHING],
  edits: ["edits", ...MATCHING],
  replace_range: ["start_line", "end_line", "old_text", "new_text"],
  delete_range: ["start_line", "end_line", "old_text"],
  insert: ["anchor", "new_text", "position", "occurrence", ...MATCHING],
};

/** Some clients fill every parameter, the unused ones with empty values or their defaults. */
function isGiven(args: Arguments, name: Name): boolean {
  const value = args[name];
  if (name === "case_sensitive") return value === false;
  if (name === "position") return value === "before";
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

function modeOf(args: Arguments): Mode {
  const { mode } = args;
  if (isGiven(args, "edits") && (mode ?? "replace") === "replace") return "edits";
  if (isGiven(args, "patterns") && (mode ?? "regex") === "regex") return "patterns";
  if (mode) return mode;
  if (args.old_text) return "replace";
  if (args.pattern) return "search_replace";
  if (args.anchor) return "insert";
  // Never delete_range: a forgotten new_text must not delete the lines.
  if (args.start_line || args.end_line) return "replace_range";
  return args.edits ? "edits" : "replace";
}

function refuseIgnored(args: Arguments, mode: Mode): void {
  const ignored = [...new Set(Object.values(OBEYED).flat())]
    .filter((name) => isGiven(args, name) && !OBEYED[mode].includes(name));
  if (ignored.length === 0) return;
  throw new ToolError(
    "VALIDATION",
    `${ignored.join(", ")} cannot be used with ${mode === "edits" || mode === "patterns" ? mode : `mode ${mode}`}.`,
    `Leave that out, or choose another mode. This one takes: ${OBEYED[mode].join(", ")}.`,
  );
}

function missing(name: string, mode: Mode): never {
  const hint = `Mode ${mode} needs it. help with tool: "edit_file" has examples.`;
  throw new ToolError("VALIDATION", `${name} is required.`, hint);
}

/** The text that goes by either name in the modes that take a pattern. */
function either(args: Arguments, mode: Mode, name: "pattern" | "replacement", twin: "old_text" | "new_text"): string {
  if (args[name] && args[twin] && args[name] !== args[twin]) {
    throw new ToolError("VALIDATION", `${name} and ${twin} differ.`, "Send only one of them.");
  }
  return args[name] || (args[twin] ?? args[name] ?? missing(name, mode));
}

/** Throws VALIDATION for a parameter that the mode lacks, or would ignore. */
export function editRequest(args: Arguments): EditRequest {
  const mode = modeOf(args);
  refuseIgnored(args, mode);
  const need = <Key extends Name>(name: Key): NonNullable<Arguments[Key]> => args[name] ?? missing(name, mode);
  const { strict, occurrence, allow_rewrite: allowRewrite } = args;
  const matching = { strict, allowRewrite, wholeWord: args.whole_word, ignoreCase: args.case_sensitive === false };
  switch (mode) {
    case "edits": {
      const edits = need("edits").map(({ old_text: oldText, new_text: newText, replace_all: replaceAll }) => (
        { ...matching, oldText, newText, replaceAll }
      ));
      return { kind: "multi", edits };
    }
    case "patterns":
      return { kind: "regex", ...matching, rules: need("patterns"), replaceAll: true, called: "pattern" };
    case "insert": {
      const position = args.position ?? "after";
      return { kind: "insert", ...matching, oldText: need("anchor"), newText: need("new_text"), position, occurrence };
    }
    case "replace_range":
    case "delete_range": {
      const startLine = need("start_line");
      const newText = mode === "delete_range" ? "" : need("new_text");
      return {
        kind: "range",
        startLine,
        endLine: args.end_line ?? startLine,
        newText,
        oldText: args.old_text,
        allowRewrite,
      };
    }
  }
  const everywhere = mode !== "replace";
  const oldText = everywhere ? either(args, mode, "pattern", "old_text") : need("old_text");
  const newText = everywhere ? either(args, mode, "replacement", "new_text") : need("new_text");
  const picking = {
    occurrence,
    expectedCount: args.expected_replacements,
    replaceAll: args.replace_all || (everywhere && occurrence === undefined),
    called: everywhere && !args.old_text ? "pattern" : "old_text",
  };
  return mode === "regex" || args.regex
    ? { kind: "regex", ...matching, ...picking, rules: [{ pattern: oldText, replacement: newText }] }
    : { kind: "replace", ...matching, ...picking, oldText, newText, strict: strict || everywhere };
}
