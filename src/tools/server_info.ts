import { Buffer } from "node:buffer";
import process from "node:process";
import * as z from "zod";
import { ToolError } from "../base/errors.ts";
import { VERSION } from "../base/version.ts";
import { bytesUsed } from "../journal/store/retention.ts";
import { Store } from "../journal/store/store.ts";
import { diffParameters, fileChangeParameters } from "../operations/parameters.ts";
import { writeText } from "../operations/write_text.ts";
import { countLines } from "../text/diff/diff.ts";
import type { IndexStatus } from "../threads/index_messages.ts";
import { GUIDES } from "../toolkit/advice.ts";
import type { Output } from "../toolkit/output.ts";
import { changeOutput, isChangeReport, renderChange } from "../toolkit/report/change_report.ts";
import { defineTool, type ToolContext } from "../toolkit/tool.ts";

const input = z.object({
  action: z.enum(["stats", "help", "artifact"]).default("stats"),
  topic: z.string().optional().meta({ help: "For `help`. Leave it out to list the guides." }),
  sub_action: z.enum(["capture", "write", "info"]).default("info").meta({ help: "For `artifact`." }),
  content: z.string().optional().meta({ help: "The text to `capture`." }),
  path: z.string().optional().meta({ help: "Where to `write` it." }),
  ...fileChangeParameters,
  ...diffParameters,
});

const output = changeOutput.extend({
  version: z.string(),
  deno: z.string(),
  target: z.string(),
  uptime_seconds: z.int(),
  store_bytes: z.int(),
  index: z.custom<IndexStatus>(),
  tools: z.array(z.custom<{ tool: string; calls: number; errors: number; mean_ms: number; max_ms: number }>()),
  topics: z.array(z.string()),
  guide: z.string(),
  bytes: z.int(),
  lines: z.int(),
  bytes_written: z.int(),
}).partial();

type Result = Output<typeof output>;

const TOPICS = Object.keys(GUIDES);
const TOPIC_HINT = `Pass one of these as topic: ${TOPICS.join(", ")}.`;

export const serverInfo = defineTool({
  name: "server_info",
  summary: "Server statistics, short guides, or one text held in memory to write later.",
  details:
    "`stats` gives the build, the state of the search index, the calls and latency of each tool, and the size of the history without the " +
    "trash. `artifact` holds one text: `capture` replaces it, `info` describes it, and `write` saves it as " +
    "write_file would. The counts and the text are lost when the server restarts or its roots change.",
  input,
  output,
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
  run(args, context) {
    if (args.action === "stats") return stats(context);
    return args.action === "help" ? guide(args.topic) : artifact(args, context);
  },
  render(result, { action }) {
    if (action === "stats") return renderStats(result);
    if (action === "help") return result.guide ?? TOPIC_HINT;
    if (isChangeReport(result)) return renderChange(result);
    return result.status === "empty" ? "No text is held." : `Holding ${result.bytes} bytes, ${result.lines} lines.`;
  },
});

async function stats(context: ToolContext): Promise<Result> {
  const { journal, memory } = context;
  const index = await (await import("../search/index/indexes.ts")).indexStatus(context);
  // Opening a store would make one.
  const store_bytes = Store.exists(journal.setup, journal.paths) ? bytesUsed((await journal.history()).store) : 0;
  const uptime_seconds = Math.round((performance.now() - memory.started) / 1000);
  const tools = [...memory.tallies]
    .map(([tool, { calls, errors, totalMs, maxMs }]) => ({
      tool,
      calls,
      errors,
      mean_ms: Number((totalMs / calls).toFixed(1)),
      max_ms: Number(maxMs.toFixed(1)),
    }))
    .sort((a, b) => b.calls - a.calls);
  const { deno } = process.versions;
  const target = `${process.platform}-${process.arch}`;
  return { status: "ok", version: VERSION, deno, target, uptime_seconds, store_bytes, index, tools };
}

function renderStats({ version, deno, target, uptime_seconds, store_bytes, index, tools = [] }: Result): string {
  const rows = tools.map(({ tool, calls, errors, mean_ms, max_ms }) =>
    `${tool}: calls ${calls}, errors ${errors}, mean ${mean_ms} ms, max ${max_ms} ms`
  );
  const heading = `fencefs ${version}, Deno ${deno}, ${target}; up ${uptime_seconds} s; history ${store_bytes} bytes`;
  const indexLine = `Search index: ${index?.state}, ${index?.reason ?? `${index?.files} files`}`;
  return [heading, indexLine, ...rows].join("\n");
}

function guide(topic?: string): Result {
  if (!topic) return { status: "ok", topics: TOPICS };
  const known = TOPICS.find((name) => name === topic.toLowerCase());
  if (!known) throw new ToolError("VALIDATION", `There is no guide named ${topic.slice(0, 100)}.`, TOPIC_HINT);
  return { status: "ok", guide: GUIDES[known].join(" ") };
}

async function artifact(
  { sub_action, content, path }: z.output<typeof input>,
  context: ToolContext,
): Promise<Result> {
  const { memory } = context;
  if (sub_action === "capture") {
    if (content === undefined) throw new ToolError("VALIDATION", "capture needs content.", "Send the text to hold.");
    memory.artifact = content;
  } else if (content) {
    throw new ToolError("VALIDATION", `${sub_action} takes no content.`, 'Hold it with sub_action: "capture" first.');
  }
  const text = memory.artifact;
  if (sub_action !== "write") {
    if (text === undefined) return { status: "empty" };
    return { status: "ok", bytes: Buffer.byteLength(text), lines: countLines(text) };
  }
  if (!path) throw new ToolError("VALIDATION", "write needs path.", "Name the file to write.");
  return await context.change(async (plan) => {
    const file = await plan.resolve(path, "write");
    if (text === undefined) {
      throw new ToolError("VALIDATION", "No text is held.", 'Hold one with sub_action: "capture" first.');
    }
    return { fields: { bytes_written: await writeText(context, plan, file, text) } };
  });
}
