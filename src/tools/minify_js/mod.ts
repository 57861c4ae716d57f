import * as z from "zod";
import { diffParameters, fileChangeParameters } from "../../operations/parameters.ts";
import { changeOutput, renderChange } from "../../toolkit/report/change_report.ts";
import { defineTool } from "../../toolkit/tool.ts";

const input = z.object({
  path: z.string(),
  output_path: z.string().optional().describe("Default: replace the file"),
  remove_comments: z.boolean().default(true).meta({ help: "Licence comments stay either way." }),
  collapse_whitespace: z.boolean().default(true).meta({ help: "False prints indented code, a statement to a line." }),
  single_line: z.boolean().default(true).meta({ help: "False breaks the line between statements." }),
  ...fileChangeParameters,
  ...diffParameters,
});

export type MinifyArguments = z.output<typeof input>;

export const minifyJs = defineTool({
  name: "minify_js",
  summary: "Remove the comments and spacing of a JavaScript file, with a real parser.",
  details: "Takes scripts and modules, but not TypeScript or JSX. No name is shortened and no code is dropped, so " +
    "behaviour stays. A shebang, licence comments (`/*!`, `@license`, `@preserve`, `@copyright`) and the file's " +
    "encoding are kept. `expected_hash` is that of `path`.\n\n" +
    "The parser, terser, misreads four rare forms: a class field named `async` with no semicolon, " +
    "`for ((async) of x)`, the name of a function assigned to `(a)`, and the `source` of a regex that has " +
    "`</script` in a character class.",
  input,
  output: changeOutput.extend({ bytes_before: z.int().optional(), bytes_after: z.int().optional() }),
  changes: "always",
  destructive: true,
  idempotent: true,
  examples: [{ purpose: "Write a minified copy.", args: { path: "web/menu.js", output_path: "web/menu.min.js" } }],
  load: () => import("./minify.ts"),
  run: (args, context, { minifyFile }) => minifyFile(args, context),
  render: renderChange,
});
