// Runs diff_files, and pages its diff by line.
import { ToolError } from "../../base/errors.ts";
import { clipChars, jsonSize } from "../../text/clip.ts";
import { headerSpelling } from "../../text/patch/names.ts";
import { fitPage, resultBudget } from "../../toolkit/page.ts";
import { SIZES } from "../../toolkit/report/bounded_diff.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import { compareSides } from "./comparison.ts";
import { diffFolders } from "./folders.ts";
import type { DiffRequest, DiffResult } from "./mod.ts";
import { beforeNewestChange, onDisk, type Side } from "./versions.ts";

const CLIPPED_NOTE = "Lines too long for a result are cut at …, so this diff cannot be applied.";
const COARSE_NOTE = "The files differ too much for the shortest diff, so some unchanged lines may show as changed.";
const HEADER_LINES = 2;
const CLIPPED_WIDTH = 2000;
/** The most bytes that one character takes in JSON. */
const WIDEST_CHARACTER = 6;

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

export async function diffResult(args: DiffRequest, context: ToolContext): Promise<DiffResult> {
  const { settings } = context;
  if (args.path_b !== undefined && args.against === undefined) {
    const { policy } = context;
    const ends = [await policy.resolve(args.path_a, "read"), await policy.resolve(args.path_b, "read")];
    if (ends.every((end) => policy.existing(end).kind === "dir")) {
      return diffFolders(ends[0], ends[1], args.offset, context);
    }
  }
  const [a, b] = await sidesOf(args, context);
  const { identical, diff, remarks } = await compareSides(context, a, b, {
    offset: Math.max(0, args.offset - HEADER_LINES),
    room: settings.maxResponseSize,
    width: Math.min(CLIPPED_WIDTH, Math.floor(settings.maxResponseSize / WIDEST_CHARACTER / 2)),
  });
  const header = diff?.lineCount ? [`--- ${headerOf("a/", a)}`, `+++ ${headerOf("b/", b)}`] : [];
  const lines = [...header.slice(args.offset), ...diff?.lines ?? []];
  if (diff?.isCoarse) remarks.push(COARSE_NOTE);

  const frame = [remarks, CLIPPED_NOTE, a.backupId];
  const room = resultBudget(settings, frame);
  const width = Math.min(CLIPPED_WIDTH, Math.floor(room / WIDEST_CHARACTER));
  const isTooLong = (line: string): boolean => line.length > width && jsonSize(line) > room;
  const mostLines = args.diff_format && args.diff_format !== "auto" ? SIZES[args.diff_format].lines : Infinity;
  const page = fitPage({
    items: lines.slice(0, mostLines).map((line) => isTooLong(line) ? `${clipChars(line, width)}…` : line),
    total: mostLines === 0 ? 0 : header.length + (diff?.lineCount ?? 0),
    offset: args.offset,
    maxItems: Infinity,
    line: String,
    frame,
  }, settings);
  const clipped = lines.slice(0, page.lines.length).some(isTooLong);
  if (clipped) remarks.push(CLIPPED_NOTE);
  return {
    status: "ok",
    identical,
    added: diff?.added,
    removed: diff?.removed,
    backup_id: a.backupId,
    note: remarks.join(" ") || undefined,
    diff: page.lines.map((line) => `${line}\n`).join(""),
    ...page.fields,
    ...clipped && { truncated: true },
    textOnly: { lines: [...remarks, ...page.lines, ...page.notice] },
  };
}
