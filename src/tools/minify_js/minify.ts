import { Buffer } from "node:buffer";
import { minify_sync, type MinifyOptions } from "terser";
import { messageOf, ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { openDocument } from "../../files/open_document.ts";
import { writeText } from "../../operations/write_text.ts";
import type { TextDocument } from "../../text/edit/document.ts";
import { REPLACEMENT } from "../../text/encoding/codec.ts";
import { withEnding } from "../../text/line_endings.ts";
import type { ChangeReport } from "../../toolkit/report/change_report.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import type { MinifyArguments } from "./mod.ts";

/** How terser prints the shorthand `{ __proto__ }`. That makes a property, and this sets the prototype. */
const EXPANDED_PROTO = /(?<![\w$])__proto__: ?__proto__(?=\s*(?:[,}]|\/[/*]))/;

export function minifyFile(args: MinifyArguments, context: ToolContext): Promise<ChangeReport> {
  return context.change(async (plan) => {
    const source = await plan.resolve(args.path, "read");
    const target = await plan.resolve(args.output_path || args.path, "write");
    const document = await openDocument(context, plan, source);
    if (document.bytes.length > LIMITS.minifiedSource.value) {
      throw new ToolError(
        "TOO_LARGE",
        `${source.shown} is over ${LIMITS.minifiedSource.text}.`,
        "Minify it with the project's own build.",
      );
    }
    const written = await writeText(context, plan, target, minified(document, source.shown, args));
    return { fields: { bytes_before: document.bytes.length, bytes_after: written } };
  });
}

function minified({ text, bytes, codec, encoding, ending }: TextDocument, name: string, args: MinifyArguments): Buffer {
  const encode = (code: string): Buffer =>
    Buffer.concat([
      bytes.subarray(0, encoding.bomLength),
      codec.encode(ending === "\r\n" ? withEnding(code, ending) : code),
    ]);
  if (text.includes(REPLACEMENT) && !encode(text).equals(bytes)) {
    const hint = "Repair those bytes, or write the file anew in one encoding.";
    throw new ToolError("ENCODING", `${name} holds bytes that are not valid ${encoding.label}.`, hint);
  }
  // An escape such as "\u20ac" must stay one: the file's encoding, or the page that loads it, may lack the character.
  const asciiOnly = !/[^\0-\x7f]/.test(text);
  try {
    return encode(reprint(text, name, args, asciiOnly));
  } catch (error) {
    if (!(error instanceof ToolError) || error.code !== "ENCODING") throw error;
    return encode(reprint(text, name, args, true));
  }
}

function keepingMeaning(code: string, name: string): string {
  if (!EXPANDED_PROTO.test(code)) return code;
  throw new ToolError(
    "VALIDATION",
    `${name} has { __proto__ } or { __proto__: __proto__ }. They differ in meaning, but the minifier prints them alike.`,
    'Write ["__proto__"]: __proto__ for the first, and "__proto__": __proto__ for the second.',
  );
}

function reprint(text: string, name: string, args: MinifyArguments, asciiOnly: boolean): string {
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
