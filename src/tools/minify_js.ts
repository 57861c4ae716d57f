import * as z from "zod";
import { CHANGE_FIELDS, fileChangeParameters } from "./parameters.ts";
import { defineTool } from "./tool.ts";

const input = z.object({
  path: z.string(),
  output_path: z.string().optional().describe("Default: replace the file"),
  remove_comments: z.boolean().default(true).meta({ help: "Licence comments stay either way." }),
  collapse_whitespace: z.boolean().default(true).meta({ help: "False prints indented code, a statement to a line." }),
  single_line: z.boolean().default(true).meta({ help: "False breaks the line between statements." }),
  ...fileChangeParameters,
});

export type MinifyArguments = z.output<typeof input>;

export const minifyJs = defineTool({
  name: "minify_js",
  summary: "Remove the comments and spacing of a JavaScript file, with a real parser.",
  details: "Takes scripts and modules, but not TypeScript or JSX. No name is shortened and no code is dropped, so " +
    "behaviour stays. A shebang, licence comments (`/*!`, `@license`, `@preserve`, `@copyright`) and the file's " +
    "encoding are kept. `expected_hash` is that of `path`.",
  input,
  returns: { ...CHANGE_FIELDS, bytes_before: "integer", bytes_after: "integer" },
  changes: "always",
  destructive: true,
  idempotent: true,
  examples: [{ purpose: "Write a minified copy.", args: { path: "web/menu.js", output_path: "web/menu.min.js" } }],
  run: async (args, context) => (await import("./minifying/minify.ts")).minifyFile(args, context),
});
