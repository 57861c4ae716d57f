import * as z from "zod";
import type { Output } from "../../toolkit/output.ts";
import { type Page, pageNotice } from "../../toolkit/page.ts";
import { defineTool } from "../../toolkit/tool.ts";

const flag = (help: string): z.ZodOptional<z.ZodBoolean> => z.boolean().optional().meta({ help });

const input = z.object({
  path: z.string().default("."),
  pattern: z.string().min(1).meta({ help: "For names, a glob or a fragment. For contents, a JavaScript regex." }),
  include_content: flag("true searches contents; false searches only names."),
  all_roots: flag("Search every root, in place of `path`."),
  literal: flag("The pattern is plain text."),
  case_sensitive: z.boolean().default(true).meta({ help: "A name fragment always matches in any case." }),
  whole_word: flag("Match whole words in contents."),
  multiline: flag("Let a match span lines. A pattern that needs a line end implies it."),
  structural: z.boolean().optional().describe("pattern is code: $A is one node, $$$A any number"),
  language: z.string().optional().meta({ help: "With `structural`: only code in this language." }),
  file_types: z.array(z.string()).optional().meta({
    help: "Globs, suffixes or languages: `*.test.ts`, `go,rs`, `python`. `!` leaves one out.",
  }),
  exclude: z.array(z.string()).optional().meta({ help: "Globs to leave out. One with no slash fits at any depth." }),
  type: z.enum(["file", "dir"]).optional().meta({ help: "Find only names of this kind." }),
  sort_by: z.enum(["name", "size", "modified"]).optional().meta({ help: "For names. Largest or newest first." }),
  min_size: z.number().int().min(0).optional().meta({ help: "Find only files of at least this many bytes." }),
  modified_since: z.string().optional().describe("ISO date, or 7d"),
  duplicates: flag("Find groups of files with equal bytes, among the names that match."),
  context_lines: z.number().int().min(0).optional().meta({ help: "Lines to show before and after each hit." }),
  include_context: flag("The same as `context_lines: 3`."),
  count_only: flag("Count the matching lines of each file."),
  documents: z.boolean().default(true).meta({ help: "false leaves out PDF, Office and other binary documents." }),
  no_ignore: flag("Also search what is ignored, apart from `.git`."),
  encoding: z.string().optional().meta({ help: "Read every file in this encoding, in place of detecting it." }),
  max_results: z.number().int().min(1).optional().meta({ help: "The size of a page." }),
  offset: z.number().int().min(0).optional().meta({ help: "Results to skip." }),
  output_format: z.enum(["text", "json"]).optional(),
});

export type SearchArgs = z.output<typeof input>;

const output = z.object({
  matches: z.array(z.custom<object>()),
  match_count: z.int(),
  file_count: z.int().optional(),
  note: z.string().optional(),
});

/** `rows` are the matches as text. `notes` are the sentences of `note` that follow them. */
export type SearchResult = Output<typeof output> & Page["fields"] & { textOnly: { rows: string[]; notes: string[] } };

export const searchFiles = defineTool({
  name: "search_files",
  summary: "Find names by glob or fragment, or with include_content, lines by regex. Obeys .gitignore.",
  details: `It searches names, unless \`include_content\`, \`count_only\`, \`whole_word\` or a context option is \
given, or \`path\` is a file. If no name matches, \`include_content\` and \`type\` are absent, and the pattern is a \
valid regex, it searches contents and says so.

A name pattern with \`*\`, \`?\`, \`[\` or \`{\` is a glob, which fits at any depth if it has no slash. A segment that \
exists as written, like \`[slug]\`, is literal. Any other pattern is a fragment, in any letter case.

Contents are matched line by line, in any text encoding; a leading \`(?i)\` ignores case. A hit in a PDF or Office file has its page, cell or slide in \`place\`. Other binaries are skipped, and \
long lines are clipped around the hit. Results come in the order of path and line.

With \`multiline\` or \`structural\`, a hit is the line where a match starts, and has \`end_line\`. A structural \
pattern is in ast-grep's notation. It ignores layout and comments, and goes by syntax, not types.

The walk obeys \`.gitignore\`, \`.git/info/exclude\`, git's global file, \`.ignore\`, \
\`.cursorignore\` and \`.fsultraignore\`, and skips \
\`.git\`, \`node_modules\`, \`__pycache__\` and \`.venv\`. An ignored \`path\` is still searched. Links are not followed.`,
  input,
  output,
  changes: "never",
  examples: [
    { purpose: "Find files by name", args: { pattern: "*.ts" } },
    { purpose: "Find the largest files", args: { pattern: "*", sort_by: "size", max_results: 3 } },
    { purpose: "Find a call, with the lines around it", args: { pattern: "total\\(", context_lines: 1 } },
    { purpose: "Count a word in some files", args: { pattern: "retries", count_only: true, file_types: ["ts"] } },
  ],
  load: () => import("./run.ts"),
  run: (args, context, { runSearch }) => runSearch(args, context),
  render({ textOnly: { rows, notes }, ...fields }, { output_format }) {
    if (output_format === "json") return JSON.stringify(fields);
    const notice = fields.continuation && fields.hidden_count === undefined
      ? [`[truncated: more matches follow; continue with offset=${fields.continuation.next_offset}]`]
      : pageNotice(fields);
    return [...rows, ...notice, ...notes].join("\n");
  },
});
