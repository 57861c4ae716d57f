// Reads the audit log back.
import * as z from "zod";
import { unlessAbsent } from "../../disk/failure.ts";
import { fromJson } from "../../text/from_json.ts";
import { logFile, OLD_FILES } from "./log_folder.ts";

/** The lines of version 0.1 have no `client` and no `root`. */
const ENTRY = z.object({
  time: z.string(),
  client: z.string().optional(),
  tool: z.string(),
  /** What `paths` are relative to. */
  root: z.string().optional(),
  paths: z.array(z.string()),
  /** The error's code, if the call failed. */
  code: z.string().optional(),
});

export type AuditEntry = z.output<typeof ENTRY>;

/** Newest first. A line that is cut short or is not ours is passed over. */
export function* auditEntries(folder: string): Generator<AuditEntry> {
  for (let age = 0; age <= OLD_FILES; age++) {
    const text = unlessAbsent(() => Deno.readTextFileSync(logFile(folder, age))) ?? "";
    for (const line of text.split("\n").reverse()) {
      const { data } = ENTRY.safeParse(fromJson(line));
      if (data) yield data;
    }
  }
}
