// The result fields that `ToolContext.change` gives for every tool.
import type { FieldType } from "./tool.ts";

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
