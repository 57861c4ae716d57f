import * as z from "zod";
import type { Output } from "../../toolkit/output.ts";
import { defineTool } from "../../toolkit/tool.ts";

const input = z.object({
  action: z.enum(["symbols", "ast", "impact", "lint", "sec", "map"]).optional()
    .describe("Default: ast with a query, else symbols."),
  path: z.string().default(".").meta({ help: "A file or a folder." }),
  query: z.string().optional().describe("ast: a regex. impact: a name. symbols: part of a name."),
  ignore_case: z.boolean().default(false).meta({ help: "Match `query` in any letter case." }),
  file_types: z.array(z.string()).optional().meta({ help: "Globs or suffixes: `*.test.ts`, `go,rs`." }),
  exclude: z.array(z.string()).optional().meta({ help: "Globs to leave out." }),
  no_ignore: z.boolean().default(false).meta({ help: "Also look at what is ignored, apart from `.git`." }),
  max_findings: z.number().int().min(1).default(50).meta({ help: "The size of a page." }),
  max_bytes: z.number().int().min(1).optional().meta({ help: "map: its size. Default: 8,000." }),
  offset: z.number().int().min(0).default(0).meta({ help: "Findings to skip." }),
});

export type AnalyzeArgs = z.output<typeof input>;

const output = z.object({ findings: z.array(z.custom<object>()), note: z.string().optional() });

/** `lines` are the findings and notes as text. `notice` says how many more there are, or are at least. */
export type AnalyzeResult = Output<typeof output> & { textOnly: { lines: string[]; notice: string[] } };

export const analyzeCode = defineTool({
  name: "analyze_code",
  summary: "From syntax trees: list definitions, show regex hits in their definitions, find a name's uses, " +
    "map a project, lint, or look for credentials and dangerous calls.",
  details: `It parses Python, JavaScript, JSX, TypeScript, TSX, Go, Rust, C, C++, Java, Ruby, PHP, C#, Kotlin, Bash, \
PowerShell and the script blocks of HTML, Vue and Svelte, finds SQL definitions by pattern, and runs none of the code. A folder is walked as \`search_files\` walks it.

- \`symbols\`: definitions, or those whose name holds \`query\`.
- \`ast\`: the lines that match the regex \`query\`, under the definitions that enclose them.
- \`impact\`: the definitions and uses of the name \`query\`, outside comments and strings. It goes by spelling, not type. \
In text with no grammar, each whole word is a \`mention\`.
- \`map\`: the files and signatures that the most other files use, within \`max_bytes\`.
- \`lint\`: syntax errors, ill-formed data files, conflict markers, mixed line ends and duplicate keys.
- \`sec\`: credentials, always masked, and dangerous calls. Protected files such as \`.env\` are not read.

Findings come in the order of path and line. The status is \`partial\`, and \`note\` names the files, if some were \
skipped or could not be parsed in full.`,
  input,
  output,
  changes: "never",
  examples: [
    { purpose: "List the definitions in a folder", args: { path: "src" } },
    { purpose: "See which functions hold a pattern", args: { query: "reduce\\(" } },
    { purpose: "See what a rename would touch", args: { action: "impact", query: "total" } },
    { purpose: "Check that files are well formed", args: { action: "lint" } },
  ],
  load: () => import("./run.ts"),
  run: (args, context, { analyze }) => analyze(args, context),
  render: ({ textOnly: { lines, notice } }) => [...lines, ...notice].join("\n"),
});
