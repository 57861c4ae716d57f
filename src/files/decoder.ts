import type { AllowedPath } from "../disk/allowed_path.ts";
import { type Codec, codecFor, detectEncoding, type Encoding } from "../text/encoding/encodings.ts";
import { type ConventionsContext, declaredEncodings } from "./conventions.ts";
import { isBinaryDocument } from "./documents/formats.ts";
import { isBinaryFormat } from "./file_type.ts";

export interface TextFormat {
  encoding: Encoding;
  codec: Codec;
}

export interface DecodedText extends TextFormat {
  /** Without the BOM, and with the file's own line endings. */
  text: string;
}

/** Decides whether a file's bytes are text, and in which encoding. Every tool asks here, so they all agree. */
export class FileDecoder {
  /** @param requested The caller's `encoding` argument. It makes any file text. */
  constructor(
    private readonly path: AllowedPath,
    private readonly context: ConventionsContext,
    private readonly requested?: string,
  ) {}

  /** Undefined for a binary file. `partial` says that the bytes are only a sample of it, and `head` is its start. */
  async format(bytes: Uint8Array, { partial = false, head = bytes } = {}): Promise<TextFormat | undefined> {
    const { path, context, requested } = this;
    if (!requested && (isBinaryFormat(path.shown, head) || isBinaryDocument(path.shown, head))) return undefined;
    const declared = (): string[] => declaredEncodings(context, path);
    const hints = { requested, declared, head, fallback: context.settings.fallbackEncoding };
    const encoding = await detectEncoding(bytes, hints, { partial });
    return encoding && { encoding, codec: await codecFor(encoding.label) };
  }

  /** The text of a whole file. Undefined for a binary one. */
  async decode(bytes: Uint8Array): Promise<DecodedText | undefined> {
    const format = await this.format(bytes);
    return format && { ...format, text: format.codec.decode(bytes.subarray(format.encoding.bomLength)) };
  }
}
