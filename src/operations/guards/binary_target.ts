// Guards against plain text in a file that is, or is named like, a binary document, archive or image.
import { extname } from "node:path";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import type { ConventionsContext } from "../../files/conventions.ts";
import { FileDecoder } from "../../files/decoder.ts";
import { binaryType } from "../../files/file_type.ts";
import type { Plan } from "../../journal/plan/plan.ts";

const BINARY_EXTENSIONS = new Set(
  `pdf doc docx docm xls xlsx xlsm ppt pptx odt ods odp epub zip jar tar gz tgz bz2 xz zst 7z rar
  png jpg jpeg gif webp bmp tif tiff ico heic avif`.split(/\s+/),
);
const BINARY_TYPES = /^(image\/|application\/(pdf|zip|gzip)$)/;
/** Text that is right under such a name: a Git LFS pointer, or the source of a PDF. */
const FITTING_TEXT = /^(version https:\/\/git-lfs\.|%PDF-\d)/;
const HEAD_BYTES = 8192;

const HINTS: Readonly<Record<string, string>> = {
  docx: 'write_file with mode: "document" makes one from Markdown, and edit_file changes one.',
  xlsx: 'write_file with mode: "document" makes one from CSV, and edit_file changes its cells.',
};
const OTHER_HINT = "Choose a name for text, such as .txt or .md, or give write_file the bytes as content_base64.";

/** Call it before `text` is written or appended to `file`. */
export async function guardBinaryTarget(
  context: ConventionsContext,
  plan: Plan,
  file: AllowedPath,
  text: string,
): Promise<void> {
  const extension = extname(file.shown).slice(1).toLowerCase();
  const hint = Object.hasOwn(HINTS, extension) ? HINTS[extension] : OTHER_HINT;
  const isNamedBinary = BINARY_EXTENSIONS.has(extension);
  if (plan.kind(file) !== "file" || plan.size(file) === 0) {
    if (!isNamedBinary || text === "" || FITTING_TEXT.test(text)) return;
    const message = `No program will open ${file.shown} as .${extension}, since its content is plain text.`;
    return plan.advice.add({ kind: "rewrite", message, hint });
  }
  const head = plan.readPart(file, 0, HEAD_BYTES);
  if (!isNamedBinary && !BINARY_TYPES.test(binaryType(head).mimeType)) return;
  if (await new FileDecoder(file, context).format(head, { partial: head.length < plan.size(file) })) return;
  plan.advice.add({ kind: "rewrite", message: `${file.shown} is a binary file, and plain text ruins it.`, hint });
}
