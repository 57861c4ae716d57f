import * as z from "zod";
import { cellValuesAsText, EDIT_INPUT } from "../operations/edit_input.ts";
import { changeOutput, renderChange } from "../toolkit/report/change_report.ts";
import { runEdit } from "../toolkit/run_edit.ts";
import { defineTool } from "../toolkit/tool.ts";

export const editFile = defineTool({
  name: "edit_file",
  summary: "Replace old_text, which must match once, with new_text; or edit by pattern, line range or anchor. " +
    "Every other byte stays as it is. Edits DOCX, XLSX and notebooks too.",
  details: [
    "`replace`: both texts are literal, and CRLF matches LF. If `old_text` is not there exactly, whole lines may match " +
    "up to trailing blanks, then up to one uniform change of indent or of tabs for spaces. `new_text` is then " +
    "indented to suit, and `match_method` says so. Nothing looser matches: NO_MATCH quotes the nearest text and " +
    "names the first difference.",
    "`search_replace`: every exact match of the literal `pattern` becomes `replacement`.",
    "`regex`: every match of a JavaScript regex. `^` and `$` are per line, and every line ends in `\\n`. In " +
    "`replacement`, `$1` or `${1}` is a group, `$<name>` or `${name}` a named one, `$&` or `$0` the match, and `$$` " +
    "a dollar sign. With `regex: true`, `old_text` is a regex that must match once.",
    "`replace_range` and `delete_range`: `start_line` to `end_line`, inclusive. `new_text` becomes whole lines. " +
    "If `old_text` is given, the range must hold it. Without it, `stale_read` says that the file was not read in " +
    "its present state, or that your own edits have moved those lines since.",
    "`insert`: `new_text` goes on lines of its own, after or before the lines of `anchor`.",
    "`symbol` names a definition or a Markdown section. `new_text` alone replaces it, decorators included, and is " +
    "indented to suit. With `position` it goes beside it. With `old_text` or `pattern`, only the symbol is searched. " +
    "`delete_range` removes it with its comment.",
    "`start_line` and `end_line` also confine a `pattern`, a regex or a column edit.",
    "`column` edits a CSV or TSV table. `old_text` is then a whole value, and every row that holds it changes. A " +
    "`pattern` matches inside each value. The header stays, and a new value is quoted where it must be.",
    "A replace within lines, and a column edit, work on a file of any size that history can hold.",
    "A DOCX is matched by its words, notes, headers and comments too, and keeps its formatting. An XLSX takes " +
    "`cells`: a `value` that is a plain number becomes one, any other stays text, and `formula` sets a formula. A " +
    "notebook takes `cell`, with `old_text` and `new_text`, with `new_text` alone for its whole source, or with " +
    "`position` and `new_text` to insert a cell.",
    "A parameter that the mode does not use is refused. The file keeps its encoding, BOM and line endings. When " +
    "its encoding is only a guess, new non-ASCII text needs `encoding`.",
  ].join("\n\n"),
  input: EDIT_INPUT,
  otherForms: cellValuesAsText,
  output: changeOutput.extend({
    replacements: z.int().optional(),
    match_method: z.string().optional(),
    stale_read: z.boolean().optional(),
  }),
  changes: "always",
  destructive: true,
  examples: [
    { purpose: "Change one value", args: { path: "src/main.ts", old_text: "retries = 3", new_text: "retries = 5" } },
    {
      purpose: "Rename a variable",
      args: { path: "src/main.ts", old_text: "retries", new_text: "attempts", replace_all: true, whole_word: true },
    },
    {
      purpose: "Rewrite with a regex",
      args: { path: "logs/app.log", mode: "regex", pattern: "^(\\w+)$", replacement: "[$1]" },
    },
    { purpose: "Replace a line", args: { path: "README.md", start_line: 3, end_line: 3, new_text: "A big shop." } },
    { purpose: "Insert a line", args: { path: "src/main.ts", anchor: "import {", new_text: 'import "./setup.ts";' } },
  ],
  run: runEdit,
  render: renderChange,
});
