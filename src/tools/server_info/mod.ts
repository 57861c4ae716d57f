import { CHANGE_FIELDS } from "../../toolkit/change_fields.ts";
import { defineTool } from "../../toolkit/tool.ts";
import { input } from "./input.ts";

export const serverInfo = defineTool({
  name: "server_info",
  summary: "Server statistics, short guides, or one text held in memory to write later.",
  details: "`stats` gives the build, the calls and latency of each tool, and the size of the history without the " +
    "trash. `artifact` holds one text: `capture` replaces it, `info` describes it, and `write` saves it as " +
    "write_file would. The counts and the text are lost when the server restarts or its roots change.",
  input,
  returns: {
    ...CHANGE_FIELDS,
    version: "string",
    deno: "string",
    target: "string",
    uptime_seconds: "integer",
    store_bytes: "integer",
    tools: "object[]",
    topics: "string[]",
    guide: "string",
    bytes: "integer",
    lines: "integer",
    bytes_written: "integer",
  },
  changes: "sometimes",
  onlyReads: ({ action }) => action !== "artifact",
  destructive: true,
  idempotent: true,
  examples: [
    { purpose: "See calls and latency.", args: { action: "stats" } },
    { purpose: "Read a guide.", args: { action: "help", topic: "undo" } },
    { purpose: "Hold a text.", args: { action: "artifact", sub_action: "capture", content: "# Plan\n" } },
    { purpose: "Save it.", args: { action: "artifact", sub_action: "write", path: "docs/plan.md" } },
  ],
  async run(args, context) {
    if (args.action === "stats") return (await import("./stats.ts")).stats(context);
    if (args.action === "help") return (await import("./guides.ts")).guide(args.topic);
    return (await import("./artifact.ts")).artifact(args, context);
  },
});
