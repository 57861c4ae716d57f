// The types of what a tool's `run` and `render` return.
import type * as z from "zod";
import type { ContentBlock } from "../threads/core_messages.ts";

export type Status = "ok" | "empty" | "partial" | "applied" | "simulated";

/** What a result says about the part that did not fit. */
export type PagingFields = {
  truncated?: boolean;
  hidden_count?: number;
  /** The arguments that ask for the next page. */
  continuation?: object;
};

/** The fields that any result may have, without its tool declaring them. */
export type CommonFields = { status: Status } & PagingFields;

/** The result of a tool whose `output` is `Schema`. */
export type Output<Schema extends z.ZodObject> = z.output<Schema> & CommonFields & {
  /** What `render` needs beside the fields. It is not sent. */
  textOnly?: unknown;
};

/** One text block, or several blocks. */
export type Text = string | ContentBlock[];
