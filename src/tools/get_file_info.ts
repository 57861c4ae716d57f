import * as z from "zod";
import { LIMITS } from "../base/limits.ts";
import { printable } from "../base/wording.ts";
import { type Info, infoOf } from "../operations/file_info.ts";
import { jsonSize } from "../text/clip.ts";
import type { CommonFields } from "../toolkit/output.ts";
import {
  type Failure,
  failureLine,
  failureOf,
  listedPaths,
  noPath,
  remainingNotice,
  remainingPaths,
} from "../toolkit/several_paths.ts";
import { defineTool } from "../toolkit/tool.ts";

type InfoResult = CommonFields & (Info | { files: (Info | Failure)[] }) & { textOnly: { compact: boolean } };

export const getFileInfo = defineTool({
  name: "get_file_info",
  summary: "Type, size, times and mode; for text also lines, encoding and content_hash.",
  details: "A link is described by its target, and `link_target` gives the link's own text. A protected file gives " +
    "nothing about its content. With `paths`, one that fails makes the result `partial`.",
  input: z.object({
    path: z.string().optional(),
    paths: z.array(z.string()).optional(),
    detail: z.string().optional().describe("full: a folder's total size")
      .meta({ help: "`full` adds a folder's total size, and the hash of text over 1 GB or a binary over 16 MB." }),
  }),
  output: z.object({
    path: z.string(),
    type: z.string(),
    size: z.int(),
    mode: z.string(),
    modified: z.string(),
    accessed: z.string(),
    created: z.string(),
    real_path: z.string(),
    link_target: z.string(),
    lines: z.int(),
    encoding: z.string(),
    bom: z.boolean(),
    line_endings: z.string(),
    content_hash: z.string(),
    binary: z.boolean(),
    mime_type: z.string(),
    entries: z.int(),
    total_size: z.int(),
    total_files: z.int(),
    note: z.string(),
    files: z.array(z.custom<Info | Failure>()),
  }).partial(),
  changes: "never",
  examples: [
    { purpose: "Get a file's hash without reading it", args: { path: "src/cart.ts" } },
    { purpose: "Measure a folder", args: { path: "src", detail: "full" } },
  ],
  async run(args, context): Promise<InfoResult> {
    const { settings } = context;
    const options = {
      full: args.detail?.toLowerCase() === "full",
      deadline: performance.now() + LIMITS.walkTime.value,
    };
    const textOnly = { compact: settings.compact };
    const inputs = listedPaths(args);
    if (!inputs) {
      if (args.path === undefined) throw noPath();
      return { status: "ok", ...await infoOf(args.path, options, context), textOnly };
    }
    const files: (Info | Failure)[] = [];
    // The text of an entry is always shorter than its JSON.
    let bytes = 0;
    for (const input of inputs.slice(0, settings.maxListItems)) {
      await context.job.yieldIfDue();
      const file = await infoOf(input, options, context).catch((error) => failureOf(input, error));
      bytes += jsonSize(file) + 1;
      if (files.length > 0 && bytes > remainingPaths(inputs, files.length + 1, settings).budget) break;
      files.push(file);
      if (performance.now() > options.deadline) break;
    }
    const status = files.some((file) => "error" in file) ? "partial" : "ok";
    return { status, files, ...remainingPaths(inputs, files.length, settings).fields, textOnly };
  },
  render(result) {
    const { compact } = result.textOnly;
    if (!("files" in result)) {
      const { status: _status, textOnly: _textOnly, ...info } = result;
      return infoText(info, compact);
    }
    const texts = result.files.map((file) => "error" in file ? failureLine(file) : infoText(file, compact));
    return [...texts, ...remainingNotice(result)].join(compact ? "\n" : "\n\n");
  },
});

function infoText({ path, ...facts }: Info, compact: boolean): string {
  const known = Object.entries(facts).filter(([, value]) => value !== undefined);
  const pairs = known.map(([name, value]) => `${name}${compact ? "=" : ": "}${printable(String(value))}`);
  return [printable(path), ...pairs].join(compact ? " " : "\n");
}
