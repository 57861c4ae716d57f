import { Buffer } from "node:buffer";
import { humanSize } from "../../base/wording.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import type { FileType } from "../../files/file_type.ts";
import { OpenFile, type Text } from "../../files/open_file.ts";
import { jsonSize } from "../../text/clip.ts";
import { REPLACEMENT } from "../../text/encoding/codec.ts";
import type { ContentBlock } from "../../threads/core_messages.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import { readExcerpt } from "./excerpt.ts";
import type { ReadRequest } from "./request.ts";

/** Models take an image of at most 5 MB in base64. They pay for it by its pixels, so the text's bound does not apply. */
export const MEDIA_BYTES = 3_750_000;
/** All that a reading holds beside its path and content, at its longest. */
const FACTS_BYTES = 480;
const LEAST_ROOM = 48;
const CLIPPED_LINES_LISTED = 5;

/** One file's part of a result. */
export interface Reading {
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
  truncated: boolean;
  /** Lines; for base64, bytes. */
  hidden_count?: number;
  continuation?: Record<string, number | undefined>;
  note?: string;
}

export interface Room {
  /** For the whole reading, in either form. */
  bytes: number;
  /** For the file as a media block. */
  media: number;
}

/** The bytes that a reading of this path takes beside its content, at most. */
export function frameBytes(shown: string): number {
  return FACTS_BYTES + jsonSize(shown);
}

export async function readOne(
  path: AllowedPath,
  request: ReadRequest,
  room: Room,
  context: ToolContext,
): Promise<{ reading: Reading; media?: ContentBlock }> {
  using file = OpenFile.open(path, context);
  const contentRoom = Math.max(LEAST_ROOM, room.bytes - frameBytes(path.shown));
  const content = request.base64 ? undefined : await file.content(request.encoding);
  const { media, ...facts }: Facts = content === undefined
    ? asBase64(file, request.byteOffset ?? 0, contentRoom)
    : "lines" in content
    ? await (request.outline || request.symbol
      ? byStructure(file, content, request, contentRoom, context)
      : asText(file, content, request, contentRoom))
    : asBinary(file, content, room.media);
  const content_hash = file.small ? await file.revealHash() : undefined;
  return { reading: { path: path.shown, ...facts, content_hash }, media };
}

type Facts = Omit<Reading, "path"> & { media?: ContentBlock };

async function byStructure(
  file: OpenFile,
  text: Text,
  request: ReadRequest,
  room: number,
  { broker }: ToolContext,
): Promise<Facts> {
  const { outlineOf, structureOf, withinSymbol } = await import("./outline.ts");
  const structure = await structureOf(file, text, broker);
  if (request.outline) {
    return { ...outlineOf(structure, request, room), total_lines: await text.lines.total() };
  }
  const facts = await asText(file, text, withinSymbol(request, structure), room - jsonSize(structure.note ?? ""));
  return { ...facts, note: [facts.note, structure.note].filter(Boolean).join(" ") || undefined };
}

async function asText(file: OpenFile, text: Text, request: ReadRequest, room: number): Promise<Facts> {
  const total = file.small ? await text.lines.total() : undefined;
  let excerpt = await readExcerpt(text, request, room, total);
  if (!request.encoding && excerpt.content.includes(REPLACEMENT)) {
    const better = await file.reconsider(text, excerpt.start, excerpt.end);
    if (better) excerpt = await readExcerpt(text = better, request, room, total);
  }
  const { content, lines, split, clipped, continuation, totalLines } = excerpt;
  const firstLine = content ? excerpt.firstLine : undefined;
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
    end_line: firstLine && firstLine + Math.max(lines, 1) - 1,
    total_lines: totalLines,
    size: file.small ? undefined : file.size,
    encoding: text.encoding.label === "utf-8" ? undefined : text.encoding.label,
    truncated: continuation !== undefined || clipped.length > 0,
    hidden_count: excerpt.hidden,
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
function asBase64(file: OpenFile, offset: number, room: number): Facts {
  const start = Math.min(offset, file.size);
  const bytes = file.read(start, Math.min(Math.floor(room / 4) * 3, file.size - start));
  const left = bytes.length > 0 ? file.size - start - bytes.length : 0;
  return {
    content: toBase64(bytes),
    encoding: "base64",
    size: file.size,
    truncated: left > 0,
    ...left > 0 && { hidden_count: left, continuation: { byte_offset: start + bytes.length } },
  };
}

function asBinary(file: OpenFile, { mimeType, media }: FileType, room: number): Facts {
  const facts = { size: file.size, mime_type: mimeType, truncated: false };
  if (!media) {
    return {
      ...facts,
      note: 'A binary file, not shown. encoding="base64" gets its bytes, and encoding="utf-8" its text.',
    };
  }
  if (file.size > room) {
    const next = file.size > MEDIA_BYTES
      ? 'Make a smaller copy, or page it with encoding="base64".'
      : "Read it by itself.";
    return { ...facts, truncated: true, note: `Not sent: a result holds ${humanSize(MEDIA_BYTES)} of media. ${next}` };
  }
  const data = toBase64(file.read(0, file.size));
  return { ...facts, note: `Sent as an ${media} block.`, media: { type: media, data, mimeType } };
}

function toBase64(bytes: Uint8Array): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64");
}
