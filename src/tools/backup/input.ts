import * as z from "zod";
import { changeParameters } from "../parameters.ts";

export const input = z.object({
  action: z.enum(["list", "undo_last"]).default("list"),
  file_path: z.string().optional().meta({ help: "Only the changes to this file or folder." }),
  force: z.boolean().default(false).meta({
    help: "Go ahead over a change made outside. The outside version goes into history or the trash.",
  }),
  limit: z.int().min(1).optional().meta({ help: "Entries in a list. Default: 20." }),
  offset: z.int().min(0).optional().meta({ help: "Entries to skip, from `continuation`." }),
  filter_path: z.string().optional().meta({
    help: "list: only changes with a path that holds this text, or under this path.",
  }),
  filter_operation: z.string().optional().meta({ help: "list: only operations whose name holds this text." }),
  newer_than_hours: z.number().positive().optional().meta({ help: "list: only recent changes." }),
  ...changeParameters,
});

export type BackupArgs = z.output<typeof input>;
