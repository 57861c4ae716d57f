export interface Writer {
  write(bytes: Uint8Array): Promise<number>;
}

const encoder = new TextEncoder();

/** Writes every byte, however few the writer takes at a time. */
export async function writeAll(writer: Writer, content: string | Uint8Array): Promise<void> {
  const bytes = typeof content === "string" ? encoder.encode(content) : content;
  for (let written = 0; written < bytes.length;) written += await writer.write(bytes.subarray(written));
}
