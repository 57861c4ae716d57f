// Sends an image, or pages of a PDF, as image blocks.
import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { pastLimit } from "../../files/documents/failures.ts";
import { type DocumentContext, wholeFile } from "../../files/documents/read_document.ts";
import { pageList } from "../../files/documents/selection.ts";
import { fitImage, type Picture } from "../../files/images/fit.ts";
import { canDecode, imageHeader, mayBeTurned } from "../../files/images/header.ts";
import type { OpenFile } from "../../files/open_file.ts";
import { compute } from "../../threads/compute.ts";
import type { ContentBlock } from "../../threads/core_messages.ts";

const NO_ROOM = `Not sent: a result holds ${LIMITS.media.text} of media. Read it by itself.`;

export interface Pictures {
  note: string;
  truncated: boolean;
  media?: ContentBlock[];
  continuation?: { pages: string };
}

function blockOf({ bytes, mimeType }: Picture): ContentBlock {
  return { type: "image", data: bytes.toBase64(), mimeType };
}

/** `budget` is the bytes that the result has left for media. */
export async function imageOf(
  file: OpenFile,
  mimeType: string,
  budget: number,
  { job }: DocumentContext,
): Promise<Pictures> {
  const notSent = (why: string): Pictures => ({ note: `Not sent: ${why}`, truncated: false });
  if (!canDecode(mimeType)) {
    return notSent("this kind of image cannot be decoded. Ask the user for a JPEG or PNG copy.");
  }
  const bytes = wholeFile(file.path.shown, file);
  const header = imageHeader(bytes, mimeType);
  if (!header) return notSent("the image is damaged.");
  const { width, height, isWhole, mayBeTransparent } = header;
  if (!isWhole) return notSent(`the image, of ${width}x${height} pixels, is cut short.`);
  if (width * height > LIMITS.imagePixels.value) {
    throw pastLimit(
      `${file.path.shown}, at ${width}x${height},`,
      LIMITS.imagePixels,
      "Ask the user for a smaller copy.",
    );
  }
  const isFit = Math.max(width, height) <= LIMITS.imageSide.value && bytes.length <= LIMITS.imageSent.value &&
    mimeType !== "image/bmp" && !mayBeTurned(bytes);
  const image = isFit
    ? { sent: { bytes, mimeType, width, height }, width, height }
    : await compute(job, fitImage, { bytes, mimeType, pixels: width * height, mayBeTransparent });
  if (!image) return notSent(`the image, of ${width}x${height} pixels, cannot be decoded.`);
  const { sent } = image;
  if (sent.bytes.length > budget) return { note: NO_ROOM, truncated: true };
  const scaled = sent.width === image.width ? "" : `, scaled to ${sent.width}x${sent.height}`;
  const note = `${image.width}x${image.height} pixels. Sent as an image block${scaled}.`;
  return { note, truncated: false, media: [blockOf(sent)] };
}

export async function pagesOf(
  file: OpenFile,
  asked: string | undefined,
  budget: number,
  { job, broker }: DocumentContext,
): Promise<Pictures> {
  const most = Math.floor(budget / LIMITS.imageSent.value);
  if (most === 0) return { note: NO_ROOM, truncated: true };
  const { drawPages } = await import("../../files/documents/page_pictures.ts");
  const input = { bytes: wholeFile(file.path.shown, file), pages: asked, most };
  const { pictures, pages, pageCount } = await compute(job, drawPages, input, {
    pdfiumCode: () => broker.parserCode("pdfium"),
  }).catch((error) => {
    throw error instanceof ToolError ? error.about(file.path.shown) : error;
  });
  const rest = pages.slice(pictures.length);
  return {
    note: `Sent as image blocks: page ${pageList(pages.slice(0, pictures.length))} of ${pageCount}.`,
    truncated: rest.length > 0,
    media: pictures.map(blockOf),
    continuation: rest.length > 0 ? { pages: pageList(rest) } : undefined,
  };
}
