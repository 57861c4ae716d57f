import * as z from "zod";
import { changeParameters } from "../../operations/parameters.ts";

export const input = z.object({
  action: z.enum(["status", "translate", "sync"]).default("status"),
  path: z.string().optional().describe("translate: a Windows or Linux path"),
  wsl_path: z.string().optional().describe("sync: one folder or file"),
  windows_path: z.string().optional().describe("sync: the other"),
  direction: z.enum(["wsl_to_windows", "windows_to_wsl", "bidirectional"]).default("wsl_to_windows"),
  filter_pattern: z.string().optional().meta({ help: "Sync only these files: globs or suffixes, between commas." }),
  ...changeParameters,
});

export type WslArguments = z.output<typeof input>;
