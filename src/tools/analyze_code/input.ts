import * as z from "zod";

export const input = z.object({
  action: z.enum(["symbols", "ast", "impact", "lint", "sec"]).optional()
    .describe("Default: ast with a query, else symbols."),
  path: z.string().default(".").meta({ help: "A file or a folder." }),
  query: z.string().optional().describe("ast: a regex. impact: a name. symbols: part of a name."),
  ignore_case: z.boolean().default(false).meta({ help: "Match `query` in any letter case." }),
  file_types: z.array(z.string()).optional().meta({ help: "Globs or suffixes: `*.test.ts`, `go,rs`." }),
  exclude: z.array(z.string()).optional().meta({ help: "Globs to leave out." }),
  no_ignore: z.boolean().default(false).meta({ help: "Also look at what is ignored, apart from `.git`." }),
  max_findings: z.number().int().min(1).default(50).meta({ help: "The size of a page." }),
  offset: z.number().int().min(0).default(0).meta({ help: "Findings to skip." }),
});

export type AnalyzeArgs = z.output<typeof input>;
