import * as z from "zod";
import { printable } from "../base/wording.ts";
import { type Info, infoOf } from "../operations/file_info.ts";
import { WALK_MS } from "../search/walk/walker.ts";
import { jsonSize } from "../text/clip.ts";
import { type Failure, failureLine, failureOf, leftOver, listedPaths, noPath } from "../toolkit/several_paths.ts";
import { defineTool } from "../toolkit/tool.ts";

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
  returns: {
    path: "string",
    type: "string",
    size: "integer",
    mode: "string",
    modified: "string",
    accessed: "string",
    created: "string",
    real_path: "string",
    link_target: "string",
    lines: "integer",
    encoding: "string",
    bom: "boolean",
    line_endings: "string",
    content_hash: "string",
    binary: "boolean",
    mime_type: "string",
    entries: "integer",
    total_size: "integer",
    total_files: "integer",
    note: "string",
    files: "object[]",
  },
  changes: "never",
  examples: [
    { purpose: "Get a file's hash without reading it", args: { path: "src/cart.ts" } },
    { purpose: "Measure a folder", args: { path: "src", detail: "full" } },
  ],
  async run(args, context) {
    const { settings } = context;
    const options = { full: args.detail?.toLowerCase() === "full", deadline: performance.now() + WALK_MS };
    const inputs = listedPaths(args);
    if (!inputs) {
      if (args.path === undefined) throw noPath();
      const info = await infoOf(args.path, options, context);
      return { text: infoText(info, settings.compact), data: { status: "ok", ...info } };
    }
    const files: (Info | Failure)[] = [];
    const texts: string[] = [];
    let status: "ok" | "partial" = "ok";
    // The text of an entry is always shorter than its JSON.
    let bytes = 0;
    for (const input of inputs.slice(0, settings.maxListItems)) {
      await context.job.yieldIfDue();
      const [file, text] = await infoOf(input, options, context).then(
        (info) => [info, infoText(info, settings.compact)] as const,
        (error) => {
          const failure = failureOf(input, error);
          return [failure, failureLine(failure)] as const;
        },
      );
      bytes += jsonSize(file) + 1;
      const full = bytes + leftOver(inputs, files.length + 1, settings).bytes > settings.maxResponseSize;
      if (full && files.length > 0) break;
      if ("error" in file) status = "partial";
      files.push(file);
      texts.push(text);
      if (performance.now() > options.deadline) break;
    }
    const rest = leftOver(inputs, files.length, settings);
    return {
      text: [...texts, ...rest.notice].join(settings.compact ? "\n" : "\n\n"),
      data: { status, files, ...rest.fields },
    };
  },
});

function infoText({ path, ...facts }: Info, compact: boolean): string {
  const known = Object.entries(facts).filter(([, value]) => value !== undefined);
  const pairs = known.map(([name, value]) => `${name}${compact ? "=" : ": "}${printable(String(value))}`);
  return [printable(path), ...pairs].join(compact ? " " : "\n");
}
