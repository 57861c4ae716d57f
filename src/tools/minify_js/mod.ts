import { CHANGE_FIELDS } from "../../toolkit/change_fields.ts";
import { defineTool } from "../../toolkit/tool.ts";
import { input } from "./input.ts";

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
  returns: { ...CHANGE_FIELDS, bytes_before: "integer", bytes_after: "integer" },
  changes: "always",
  destructive: true,
  idempotent: true,
  examples: [{ purpose: "Write a minified copy.", args: { path: "web/menu.js", output_path: "web/menu.min.js" } }],
  run: async (args, context) => (await import("./minify.ts")).minifyFile(args, context),
});
