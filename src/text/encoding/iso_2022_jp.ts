// deno-lint-ignore-file no-control-regex
// ISO-2022-JP, in which escapes switch between ASCII and Japanese. An edit must begin and end outside a Japanese run.
import { Buffer } from "node:buffer";
import { ToolError } from "../../base/errors.ts";
import { type Codec, describeCharacter } from "./codec.ts";
import { legacyCodec } from "./legacy_codec.ts";

/** From an escape that leaves ASCII to the one that comes back. */
const RUN = /\x1b[$(][^]*?(?:(?<=\x1b\()B|$)/g;

export async function iso2022JpCodec(): Promise<Codec> {
  const eucJp = (await legacyCodec("euc-jp"))!;
  const decoder = new TextDecoder("iso-2022-jp");
  const asLatin1 = (bytes: Uint8Array): string => Buffer.from(bytes).toString("latin1");
  const decodeRun = (run: string): string => decoder.decode(Buffer.from(run, "latin1"));

  /** A character has the bytes that it has in EUC-JP, less their high bits. */
  function encodeCharacter(character: string): string {
    const bytes = eucJp.encode(character);
    if (bytes.length === 2 && bytes[0] > 0xa0) return asLatin1(bytes.map((byte) => byte & 0x7f));
    const hint = 'Use another character, or convert the file with write_file and encoding: "utf-8".';
    throw new ToolError("ENCODING", `iso-2022-jp cannot hold ${describeCharacter(character)}.`, hint);
  }

  function locator(bytes: Uint8Array): (offset: number) => number {
    const runs = asLatin1(bytes).matchAll(RUN);
    let next = runs.next().value;
    let extraBytes = 0;
    return (offset) => {
      for (; next && next.index < offset + extraBytes; next = runs.next().value) {
        const { length } = decodeRun(next[0]);
        if (offset + extraBytes < next.index + length) {
          const message = `The edit begins or ends inside a run of iso-2022-jp text, near byte ${next.index}.`;
          throw new ToolError("ENCODING", message, "Replace the whole run of Japanese, or the whole line.");
        }
        extraBytes += next[0].length - length;
      }
      return offset + extraBytes;
    };
  }

  return {
    decode: (bytes) => asLatin1(bytes).replace(/[\x80-\xff]/g, "\ufffd").replace(RUN, decodeRun),
    encode(text) {
      const escaped = text.replace(/\P{ASCII}+/gu, (run) => `\x1b$B${Array.from(run, encodeCharacter).join("")}\x1b(B`);
      return Buffer.from(escaped, "latin1");
    },
    newline: Uint8Array.of(0x0a),
    locator,
  };
}
