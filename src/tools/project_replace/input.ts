import * as z from "zod";
import { changeParameters } from "../../operations/parameters.ts";

const list = (help: string): z.ZodOptional<z.ZodArray<z.ZodString>> => z.array(z.string()).optional().meta({ help });

export const replaceInput = z.object({
  path: z.string().meta({ help: "The folder to walk, or one file." }),
  find: z.string().min(1),
  replace: z.string(),
  literal: z.boolean().default(true).describe("false: a regex, with $1 in replace"),
  case_sensitive: z.boolean().default(true),
  whole_word: z.boolean().default(false).meta({ help: "Skip matches that start or end inside a word." }),
  file_types: list("Globs or suffixes."),
  include_paths: list("Only these files, folders or globs under `path`."),
  exclude: list("Globs to leave out."),
  paths: list("Just these files, with no walk."),
  max_files: z.int().min(1).default(1000).meta({ help: "If more would change, none does." }),
  detail: z.string().optional().describe("full lists each file"),
  ...changeParameters,
});

export type ReplaceArgs = z.output<typeof replaceInput>;
