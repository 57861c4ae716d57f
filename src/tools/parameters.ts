// Parameters and result fields that `ToolContext.change` handles for every tool.
import * as z from "zod";
import type { FieldType } from "./tool.ts";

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

export const CHANGE_FIELDS: Readonly<Record<string, FieldType>> = {
  path: "string",
  action: "string",
  from: "string",
  sd_id: "string",
  files: "object[]",
  backup_id: "string",
  content_hash: "string",
  lines_added: "integer",
  lines_removed: "integer",
  verified: "boolean",
  verification_context: "string",
  external_change: "boolean",
  note: "string",
  risk_warning: "string",
  structure_warning: "string",
};
