import { minify_sync, type MinifyOptions } from "terser";
import { messageOf, ToolError } from "../../base/errors.ts";
import { defineTask } from "../../threads/task.ts";
import type { MinifyArguments } from "./mod.ts";

/** How terser prints the shorthand `{ __proto__ }`. That makes a property, and this sets the prototype. */
const EXPANDED_PROTO = /(?<![\w$])__proto__: ?__proto__(?=\s*(?:[,}]|\/[/*]))/;

interface Reprinting {
  text: string;
  name: string;
  args: MinifyArguments;
  asciiOnly: boolean;
}

export const reprintScript = defineTask({
  name: "reprint_script",
  hint: "Minify it with the project's own build.",
  size: ({ text }: Reprinting) => text.length,
  run: reprint,
});

function keepingMeaning(code: string, name: string): string {
  if (!EXPANDED_PROTO.test(code)) return code;
  throw new ToolError(
    "VALIDATION",
    `${name} has { __proto__ } or { __proto__: __proto__ }. They differ in meaning, but the minifier prints them alike.`,
    'Write ["__proto__"]: __proto__ for the first, and "__proto__": __proto__ for the second.',
  );
}

function reprint({ text, name, args, asciiOnly }: Reprinting): string {
  const print = (module: boolean): string => {
    const options: MinifyOptions = {
      module,
      compress: false,
      mangle: false,
      parse: { bare_returns: !module },
      format: {
        comments: args.remove_comments ? "some" : "all",
        beautify: !args.collapse_whitespace,
        indent_level: 2,
        semicolons: args.single_line,
        ascii_only: asciiOnly,
        keep_quoted_props: true,
        preserve_annotations: !args.remove_comments,
      },
    };
    return minify_sync(text, options).code ?? "";
  };
  const failures: { line?: number; col?: number; pos?: number }[] = [];
  for (const module of /\.mjs$/i.test(name) ? [true] : [false, true]) {
    try {
      return keepingMeaning(print(module), name);
    } catch (error) {
      if (error instanceof ToolError) throw error;
      failures.push(error as object);
    }
  }
  // The reading that got further is the one that the author meant.
  const [failure] = failures.sort((a, b) => (b.pos ?? 0) - (a.pos ?? 0));
  const place = failure.line ? ` at line ${failure.line}, column ${(failure.col ?? 0) + 1}` : "";
  throw new ToolError(
    "VALIDATION",
    `${name} does not parse as JavaScript${place}: ${messageOf(failure)}`,
    "Fix the syntax. TypeScript and JSX must be compiled first.",
    { line: failure.line },
  );
}
