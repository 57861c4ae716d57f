// The interpreter holds bytes as Latin-1 strings. It would build them a character at a time, at 32 bytes each.
import { Buffer } from "node:buffer";
import type { ExecResult, IFileSystem } from "just-bash/browser";
import { latin1 } from "../../text/encoding/latin1.ts";

type ByteString = Awaited<ReturnType<Required<IFileSystem>["readFileBytes"]>>;

const SHORTEST_CONVERTED = 64 * 1024;
/** A leading BOM and half a surrogate pair would not come back from bytes. */
const LOST_IN_BYTES = /^\ufeff|\p{Cs}/u;

export function byteString(bytes: Uint8Array): ByteString {
  return latin1(bytes) as unknown as ByteString;
}

/** Turns a command's long text output into bytes, as a pipe would. With `2>&1`, errors must have the output's form. */
export function readyForPipe(result: ExecResult): ExecResult {
  const { stdout, stderr, stdoutKind, stdoutEncoding } = result;
  const isText = stdoutKind ? stdoutKind === "text" : stdoutEncoding !== "binary";
  if (!isText || stderr || stdout.length < SHORTEST_CONVERTED || LOST_IN_BYTES.test(stdout)) return result;
  return { ...result, stdout: Buffer.from(stdout).toString("latin1"), stdoutKind: "bytes", stdoutEncoding: "binary" };
}
