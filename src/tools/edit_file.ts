import * as z from "zod";
import { findReplacement } from "../text/replace.ts";
import { openDocument } from "./editing/open_document.ts";
import { CHANGE_FIELDS, fileChangeParameters } from "./parameters.ts";
import { defineTool } from "./tool.ts";

export const editFile = defineTool({
  name: "edit_file",
  summary: "Replace old_text, which must match once, with new_text. Every other byte stays as it is.",
  details: "Both texts are literal, and CRLF matches LF. If `old_text` is not there exactly, whole lines may match " +
    "up to trailing blanks, then up to one uniform change of indent or of tabs for spaces. `new_text` is then " +
    "indented to suit, and `match_method` says so. Nothing looser matches: NO_MATCH quotes the nearest text and " +
    "names the first difference.\n\n" +
    "The file keeps its encoding, BOM and line endings. When its encoding is only a guess, new non-ASCII text " +
    "needs `encoding`.",
  input: z.object({
    path: z.string(),
    old_text: z.string().meta({ help: "The text to find, copied from the file." }),
    new_text: z.string().meta({ help: "The text to put in its place. Empty deletes it." }),
    mode: z.enum(["replace"]).optional().meta({ help: "The kind of edit." }),
    replace_all: z.boolean().default(false).meta({ help: "Replace every match." }),
    expected_replacements: z.int().min(1).optional().meta({
      help: "Replace every match, if there are just this many.",
    }),
    occurrence: z.int().optional().describe("1 is first, -1 last"),
    whole_word: z.boolean().default(false).meta({ help: "Skip matches that start or end inside a word." }),
    case_sensitive: z.boolean().default(true).meta({ help: "Letter case must match." }),
    strict: z.boolean().default(false).meta({ help: "Blanks and indents must match too." }),
    allow_rewrite: z.boolean().default(false).meta({ help: "Accept a `new_text` that repeats most of the file." }),
    encoding: z.string().optional().meta({ help: "The file's encoding, such as `windows-1252`." }),
    ...fileChangeParameters,
  }),
  returns: { ...CHANGE_FIELDS, replacements: "integer", match_method: "string" },
  changes: "always",
  destructive: true,
  examples: [
    { purpose: "Change one value", args: { path: "src/main.ts", old_text: "retries = 3", new_text: "retries = 5" } },
    {
      purpose: "Rename a variable",
      args: { path: "src/main.ts", old_text: "retries", new_text: "attempts", replace_all: true, whole_word: true },
    },
  ],
  run: (args, context) =>
    context.change(async (plan) => {
      const file = await plan.resolve(args.path, "write");
      const document = await openDocument(context, plan, file, args.encoding);
      const { edits, count, method } = findReplacement(document.text, {
        oldText: document.toView(args.old_text),
        newText: document.toView(args.new_text),
        replaceAll: args.replace_all,
        expectedCount: args.expected_replacements,
        occurrence: args.occurrence,
        wholeWord: args.whole_word,
        ignoreCase: !args.case_sensitive,
        strict: args.strict,
        allowRewrite: args.allow_rewrite,
      });
      plan.write(file, document.splice(edits), { encoding: args.encoding });
      return { fields: { replacements: count, match_method: method } };
    }),
});
