import * as z from "zod";

const flag = (help: string): z.ZodOptional<z.ZodBoolean> => z.boolean().optional().meta({ help });

export const searchInput = z.object({
  path: z.string().default("."),
  pattern: z.string().min(1).meta({ help: "For names, a glob or a fragment. For contents, a JavaScript regex." }),
  include_content: flag("true searches contents; false searches only names."),
  all_roots: flag("Search every root, in place of `path`."),
  literal: flag("The pattern is plain text."),
  case_sensitive: z.boolean().default(true).meta({ help: "A name fragment always matches in any case." }),
  whole_word: flag("Match whole words in contents."),
  file_types: z.array(z.string()).optional().meta({ help: "Globs or suffixes: `*.test.ts`, `.md`, `go,rs`." }),
  exclude: z.array(z.string()).optional().meta({ help: "Globs to leave out. One with no slash fits at any depth." }),
  type: z.enum(["file", "dir"]).optional().meta({ help: "Find only names of this kind." }),
  context_lines: z.number().int().min(0).optional().meta({ help: "Lines to show before and after each hit." }),
  include_context: flag("The same as `context_lines: 3`."),
  count_only: flag("Count the matching lines of each file."),
  no_ignore: flag("Also search what is ignored, apart from `.git`."),
  max_results: z.number().int().min(1).optional().meta({ help: "The size of a page." }),
  offset: z.number().int().min(0).optional().meta({ help: "Results to skip." }),
  output_format: z.enum(["text", "json"]).optional(),
});

export type SearchArgs = z.output<typeof searchInput>;
