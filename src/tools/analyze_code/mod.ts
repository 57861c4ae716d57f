import { defineTool } from "../../toolkit/tool.ts";
import { input } from "./input.ts";

export const analyzeCode = defineTool({
  name: "analyze_code",
  summary: "From syntax trees: list definitions, show regex hits in their definitions, find a name's uses, " +
    "lint, or look for credentials and dangerous calls.",
  details: `It parses Python, JavaScript, JSX, TypeScript, TSX, Go, Rust, C, C++, Java, Ruby, PHP and C#, finds SQL \
definitions by pattern, and runs none of the code. A folder is walked as \`search_files\` walks it.

- \`symbols\`: definitions, or those whose name holds \`query\`.
- \`ast\`: the lines that match the regex \`query\`, under the definitions that enclose them.
- \`impact\`: the definitions and uses of the name \`query\`, outside comments and strings. It goes by spelling, not type.
- \`lint\`: syntax errors, ill-formed data files, conflict markers, mixed line ends and duplicate keys.
- \`sec\`: credentials, always masked, and dangerous calls. Protected files such as \`.env\` are not read.

Findings come in the order of path and line. The status is \`partial\`, and \`note\` names the files, if some were \
skipped or could not be parsed in full.`,
  input,
  returns: { findings: "object[]", note: "string" },
  changes: "never",
  examples: [
    { purpose: "List the definitions in a folder", args: { path: "src" } },
    { purpose: "See which functions hold a pattern", args: { query: "reduce\\(" } },
    { purpose: "See what a rename would touch", args: { action: "impact", query: "total" } },
    { purpose: "Check that files are well formed", args: { action: "lint" } },
  ],
  run: async (args, context) => (await import("./run.ts")).analyze(args, context),
});
