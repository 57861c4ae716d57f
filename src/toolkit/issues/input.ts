// The parameters and result fields of both trackers' tools.
import * as z from "zod";
import { changeParameters } from "../../operations/parameters.ts";
import type { Issue, IssueComment } from "../../threads/issue_messages.ts";
import type { Output } from "../output.ts";

export const issueParameters = {
  path: z.string().optional().describe("A folder whose git remote names the project").meta({
    help: "The workspace, unless `repo` is given.",
  }),
  repo: z.string().optional().describe("owner/name, in place of path"),
  number: z.number().int().min(1).optional(),
  body: z.string().optional(),
  labels: z.array(z.string()).optional().meta({ help: "list: only issues that have all of these." }),
  assignees: z.array(z.string()).optional().meta({ help: "User names. list takes one." }),
  state: z.enum(["open", "closed", "all"]).optional().meta({ help: "list: `open` unless given." }),
  limit: z.number().int().min(1).max(100).default(30).meta({ help: "Issues on a page, or for view, comments." }),
  page: z.number().int().min(1).default(1),
  offset: z.number().int().min(0).default(0).meta({ help: "Goes on within a page that was too large for one result." }),
  ...changeParameters,
};

export type IssueArguments = z.output<z.ZodObject<typeof issueParameters>> & {
  action: "list" | "view" | "create" | "comment" | "edit" | "close" | "reopen";
  hostname?: string;
  base_url?: string;
  title?: string;
  reason?: string;
};

export const issueOutput = z.object({
  project: z.string(),
  notice: z.string(),
  issues: z.array(z.custom<Issue>()),
  issue: z.custom<Issue>(),
  comments: z.array(z.custom<IssueComment>()),
  action: z.string(),
  number: z.int(),
  state: z.string(),
  url: z.string(),
  note: z.string(),
}).partial();

export type IssueResult = Output<typeof issueOutput> & { continuation?: { page: number; offset: number } };
