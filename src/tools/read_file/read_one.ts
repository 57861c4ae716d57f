import { Buffer } from "node:buffer";
import { LIMITS } from "../../base/limits.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import type { FileType } from "../../files/file_type.ts";
import { OpenFile, type Text } from "../../files/open_file.ts";
import { jsonSize } from "../../text/clip.ts";
import { REPLACEMENT } from "../../text/encoding/codec.ts";
import { isTableName } from "../../text/table/names.ts";
import type { ContentBlock } from "../../threads/core_messages.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import { archiveView } from "./archive.ts";
import { readPage } from "./line_page.ts";
import type { Structure } from "./outline.ts";
import { readingKind } from "./reading_kind.ts";
import type { ReadRequest } from "./request.ts";

/** The most that one file's range, hash, continuation and notes can take. */
const METADATA_BYTES = 480;
const SMALLEST_BUDGET = 48;
const CLIPPED_LINES_LISTED = 5;

/** One file's part of a result. */
export interface FileResult {
  path: string;
  content?: string;
  content_hash?: string;
  start_line?: number;
  end_line?: number;
  total_lines?: number;
  /** Given for what is not lines of text, and for a file too large to count. */
  size?: number;
  /** Absent for UTF-8. */
  encoding?: string;
  mime_type?: string;
  /** Set for a document, whose text is not its bytes. */
  format?: string;
  truncated: boolean;
  /** Lines; for base64, bytes. */
  hidden_count?: number;
  continuation?: Record<string, string | number | undefined>;
  note?: string;
}

export interface Budget {
  /** For its whole result, in either form. */
  bytes: number;
  /** For the file as a media block. */
  media: number;
}

/** The bytes that the result for this path takes beside its content, at most. */
export function metadataBytes(shown: string): number {
  return METADATA_BYTES + jsonSize(shown);
}

export async function readOne(
  path: AllowedPath,
  request: ReadRequest,
  budget: Budget,
  context: ToolContext,
): Promise<{ result: FileResult; media?: ContentBlock[] }> {
  using file = OpenFile.open(path, context);
  const contentBudget = Math.max(SMALLEST_BUDGET, budget.bytes - metadataBytes(path.shown));
  const view = await archiveView(file, request, context);
  const { media, ...fields } = await readFields(
    view?.file ?? file,
    view?.request ?? request,
    contentBudget,
    budget.media,
    context,
  );
  const note = [view?.facts.note, fields.note].filter(Boolean).join(" ") || undefined;
  const content_hash = file.small ? await file.revealHash() : undefined;
  for (const span of file.shownLines) context.journal.seen.noteLines(path, span);
  return { result: { path: path.shown, ...fields, ...view?.facts, note, content_hash }, media };
}

async function readFields(
  file: OpenFile,
  request: ReadRequest,
  contentBudget: number,
  mediaBudget: number,
  context: ToolContext,
): Promise<Fields> {
  if (request.base64) return asBase64(file, request.byteOffset ?? 0, contentBudget);
  const content = await file.content(request.encoding);
  const kind = readingKind(file, content, request);
  if (kind === "document") return await asDocument(file, request, contentBudget, context);
  if (kind === "pdf pages") {
    const { pagesOf } = await import("./pictures.ts");
    return { format: "pdf", ...await pagesOf(file, request.selection.pages, mediaBudget, context) };
  }
  if ("lines" in content) {
    const notes = kind === "text document" ? ['mode="document" gives its readable form.'] : [];
    return withNotes(await asLines(file, content, request, contentBudget, context), notes);
  }
  if (!content.mimeType.startsWith("image/")) return asBinary(file, content, mediaBudget);
  const { imageOf } = await import("./pictures.ts");
  return {
    size: file.size,
    mime_type: content.mimeType,
    ...await imageOf(file, content.mimeType, mediaBudget, context),
  };
}

function withNotes(fields: Fields, notes: string[]): Fields {
  return { ...fields, note: [...notes, fields.note].filter(Boolean).join(" ") || undefined };
}

async function asDocument(
  source: OpenFile,
  request: ReadRequest,
  budget: number,
  context: ToolContext,
): Promise<Fields> {
  const { documentView } = await import("./document.ts");
  const { file, text, format, definitions, notes } = await documentView(source, request, context);
  if (file.size === 0) return withNotes({ content: "", format, truncated: false }, ["It has no text.", ...notes]);
  const unclipped = { ...request, maxLineLength: request.askedLineLength ?? 0 };
  const room = Math.max(SMALLEST_BUDGET, budget - jsonSize(notes));
  return withNotes({ ...await asLines(file, text, unclipped, room, context, { definitions }), format }, notes);
}

function asLines(
  file: OpenFile,
  text: Text,
  request: ReadRequest,
  budget: number,
  context: ToolContext,
  known?: Structure,
): Promise<Fields> {
  const isByStructure = request.outline || request.symbol || request.symbols.length + request.ranges.length > 0;
  return isByStructure ? byStructure(file, text, request, budget, context, known) : asText(file, text, request, budget);
}

type Fields = Omit<FileResult, "path"> & { media?: ContentBlock[] };

async function byStructure(
  file: OpenFile,
  text: Text,
  request: ReadRequest,
  budget: number,
  context: ToolContext,
  known?: Structure,
): Promise<Fields> {
  if (request.outline && !request.symbol && isTableName(file.path.shown)) {
    return await (await import("./table_outline.ts")).tableOutline(file, text, request.skip, budget, context.job);
  }
  const { outlineOf, spansOf, structureOf, withinSymbol } = await import("./outline.ts");
  const needsStructure = request.outline || request.symbol || request.symbols.length > 0;
  const structure = known ?? (needsStructure ? await structureOf(file, text, context) : { definitions: [] });
  if (request.outline) {
    return { ...outlineOf(structure, request, budget), total_lines: await text.lines.total() };
  }
  const { readParts } = await import("./parts.ts");
  const spans = spansOf(request, structure);
  const room = budget - jsonSize(structure.note ?? "");
  const fields = request.symbol && spans.length === 1
    ? await asText(file, text, withinSymbol(request, structure), room)
    : await readParts(spans, request, room, (part, bytes) => asText(file, text, part, bytes));
  return { ...fields, note: [fields.note, structure.note].filter(Boolean).join(" ") || undefined };
}

async function asText(file: OpenFile, text: Text, request: ReadRequest, budget: number): Promise<Fields> {
  const total = file.small ? await text.lines.total() : undefined;
  let page = await readPage(text, request, budget, total);
  if (!request.encoding && page.content.includes(REPLACEMENT)) {
    const better = await file.reconsider(text, page.start, page.end);
    if (better) {
      text = better;
      page = await readPage(text, request, budget, total);
    }
  }
  const { content, lines, split, clipped, continuation, totalLines } = page;
  const firstLine = content ? page.firstLine : undefined;
  const lastLine = firstLine && firstLine + Math.max(lines, 1) - 1;
  if (firstLine && lastLine) file.shownLines.push([firstLine, lastLine === totalLines ? Infinity : lastLine]);
  const notes = [
    !content && (totalLines === 0 ? "The file is empty." : "The range is past the end of the file."),
    split && "It stops inside a line.",
    clipped.length > 0 && clippedNote(clipped, firstLine),
    content && !firstLine && request.numbered && "Numbers take a pass over the file: ask with line_numbers=true.",
    text.encoding.guessed && "The encoding is a guess.",
  ];
  return {
    content,
    start_line: firstLine,
    end_line: lastLine,
    total_lines: totalLines,
    size: file.small ? undefined : file.size,
    encoding: text.encoding.label === "utf-8" ? undefined : text.encoding.label,
    truncated: continuation !== undefined || clipped.length > 0,
    hidden_count: page.hidden,
    continuation,
    note: notes.filter(Boolean).join(" ") || undefined,
  };
}

function clippedNote(clipped: number[], firstLine: number | undefined): string {
  const listed = firstLine ? clipped.slice(0, CLIPPED_LINES_LISTED).map((index) => firstLine + index) : [];
  const which = listed.length > 0 ? ` (${listed.join(", ")}${clipped.length > listed.length ? ", …" : ""})` : "";
  return `Long lines clipped: ${clipped.length}${which}; max_line_length=0 gets them whole.`;
}

/** Pages are multiples of three bytes, so they join into the whole file's base64. */
function asBase64(file: OpenFile, offset: number, budget: number): Fields {
  const start = Math.min(offset, file.size);
  const bytes = file.read(start, Math.min(Math.floor(budget / 4) * 3, file.size - start));
  const left = bytes.length > 0 ? file.size - start - bytes.length : 0;
  return {
    content: toBase64(bytes),
    encoding: "base64",
    size: file.size,
    truncated: left > 0,
    ...left > 0 && { hidden_count: left, continuation: { byte_offset: start + bytes.length } },
  };
}

function asBinary(file: OpenFile, { mimeType, media }: FileType, budget: number): Fields {
  const fields = { size: file.size, mime_type: mimeType, truncated: false };
  if (!media) {
    return {
      ...fields,
      note: 'A binary file, not shown. encoding="base64" gets its bytes, and encoding="utf-8" its text.',
    };
  }
  if (file.size > budget) {
    const next = file.size > LIMITS.media.value
      ? 'Make a smaller copy, or page it with encoding="base64".'
      : "Read it by itself.";
    return { ...fields, truncated: true, note: `Not sent: a result holds ${LIMITS.media.text} of media. ${next}` };
  }
  const data = toBase64(file.read(0, file.size));
  return { ...fields, note: `Sent as an ${media} block.`, media: [{ type: media, data, mimeType }] };
}

function toBase64(bytes: Uint8Array): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64");
}
