// The parameters that every change takes. `ToolContext.change` acts on them.
import * as z from "zod";

export const changeParameters = {
  dry_run: z.boolean().default(false).meta({ help: "Show what would change, and change nothing." }),
};

export const fileChangeParameters = {
  ...changeParameters,
  expected_hash: z.string().optional().meta({
    help:
      "The `content_hash` from your last read or change. If the file differs, the call is refused with OCC_MISMATCH.",
  }),
};
