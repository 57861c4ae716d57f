import * as z from "zod";
import { fileChangeParameters } from "../../operations/parameters.ts";

export const input = z.object({
  path: z.string(),
  output_path: z.string().optional().describe("Default: replace the file"),
  remove_comments: z.boolean().default(true).meta({ help: "Licence comments stay either way." }),
  collapse_whitespace: z.boolean().default(true).meta({ help: "False prints indented code, a statement to a line." }),
  single_line: z.boolean().default(true).meta({ help: "False breaks the line between statements." }),
  ...fileChangeParameters,
});

export type MinifyArguments = z.output<typeof input>;
