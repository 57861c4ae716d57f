// Runs diff_files, and pages its diff by line.
import { ToolError } from "../../base/errors.ts";
import { clipChars, jsonSize } from "../../text/clip.ts";
import { headerSpelling } from "../../text/patch/names.ts";
import { fitPage } from "../../toolkit/page.ts";
import type { ToolContext, ToolResult } from "../../toolkit/tool.ts";
import { compareSides } from "./comparison.ts";
import { beforeNewestChange, onDisk, type Side } from "./versions.ts";

/** Room for the fields and remarks around a line that fills a page alone. */
const FRAME_BYTES = 700;
const CLIPPED_WIDTH = 2000;
/** The most bytes that one character takes in JSON. */
const WIDEST_CHARACTER = 6;

export interface DiffRequest {
  path_a: string;
  path_b?: string;
  against?: "backup";
  offset: number;
}

async function sidesOf(args: DiffRequest, context: ToolContext): Promise<[Side & { backupId?: string }, Side]> {
  const { policy } = context;
  if ((args.path_b === undefined) === (args.against === undefined)) {
    throw new ToolError("VALIDATION", "There must be one thing to compare with.", 'Pass path_b or against: "backup".');
  }
  const side = async (input: string, mayBeGone = false): Promise<Side> => {
    const path = await policy.resolve(input, "read");
    try {
      return { path, version: onDisk(path, policy.existingFile(path).size) };
    } catch (error) {
      if (mayBeGone && error instanceof ToolError && error.code === "NOT_FOUND") return { path };
      throw error;
    }
  };
  if (args.path_b !== undefined) return [await side(args.path_a), await side(args.path_b)];
  const now = await side(args.path_a, true);
  return [await beforeNewestChange(context, now), now];
}

function headerOf(prefix: string, { path, version }: Side): string {
  if (!version) return "/dev/null";
  return headerSpelling(/^(\/|\\\\|\w:)/.test(path.shown) ? path.shown : prefix + path.shown);
}

export async function diffResult(args: DiffRequest, context: ToolContext): Promise<ToolResult> {
  const { settings } = context;
  const [a, b] = await sidesOf(args, context);
  const { identical, diff, remarks } = await compareSides(context, a, b);
  const hunks = [...diff?.lines() ?? []];
  const lines = hunks.length > 0 ? [`--- ${headerOf("a/", a)}`, `+++ ${headerOf("b/", b)}`, ...hunks] : [];

  const room = settings.maxResponseSize - FRAME_BYTES;
  const width = Math.min(CLIPPED_WIDTH, Math.floor(room / WIDEST_CHARACTER));
  const isTooLong = (line: string): boolean => line.length > width && jsonSize(line) > room;
  const page = fitPage({
    items: lines.values().drop(args.offset).map((line) => isTooLong(line) ? `${clipChars(line, width)}…` : line),
    total: lines.length,
    offset: args.offset,
    maxItems: Infinity,
    line: String,
    frame: [remarks, " ".repeat(200)],
  }, settings);
  const clipped = lines.slice(args.offset, args.offset + page.lines.length).some(isTooLong);
  if (clipped) remarks.push("Lines too long for a result are cut at …, so this diff cannot be applied.");

  const counts = hunks.length > 0 ? `${diff!.added} added, ${diff!.removed} removed` : "different";
  const heading = (identical ? "identical" : counts) + (a.backupId ? `, against the file before ${a.backupId}` : "");
  return {
    text: [heading, ...remarks, ...page.lines, ...page.notice].join("\n"),
    data: {
      status: "ok",
      identical,
      added: diff?.added,
      removed: diff?.removed,
      backup_id: a.backupId,
      note: remarks.join(" ") || undefined,
      diff: page.lines.map((line) => `${line}\n`).join(""),
      ...page.fields,
      ...clipped && { truncated: true },
    },
  };
}
