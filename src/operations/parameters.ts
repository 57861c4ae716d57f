// The parameters that every change takes. `ToolContext.change` acts on them.
import * as z from "zod";

export const DIFF_FORMATS = ["auto", "full", "summary", "stat", "none"] as const;
export type DiffFormat = typeof DIFF_FORMATS[number];

/** For a tool whose result shows a diff. */
export const diffParameters = {
  diff_format: z.enum(DIFF_FORMATS).optional().meta({
    help: "How much of the diff to show: `summary` has a few lines, and `stat` and `none` only the counts.",
  }),
};

export const changeParameters = {
  dry_run: z.boolean().default(false).meta({ help: "Show what would change, and change nothing." }),
};

export const fileChangeParameters = {
  ...changeParameters,
  expected_hash: z.string().optional().describe("Last content_hash").meta({
    help:
      "The `content_hash` from your last read or change. If the file differs, the call is refused with OCC_MISMATCH.",
  }),
};
