import { Buffer } from "node:buffer";
import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { openDocument } from "../../files/open_document.ts";
import { writeText } from "../../operations/write_text.ts";
import type { TextDocument } from "../../text/edit/document.ts";
import { REPLACEMENT } from "../../text/encoding/codec.ts";
import { withEnding } from "../../text/line_endings.ts";
import { compute } from "../../threads/compute.ts";
import type { Job } from "../../threads/job.ts";
import type { ChangeReport } from "../../toolkit/report/change_report.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import type { MinifyArguments } from "./mod.ts";
import { reprintScript } from "./reprint.ts";

export function minifyFile(args: MinifyArguments, context: ToolContext): Promise<ChangeReport> {
  return context.change(async (plan) => {
    const source = await plan.resolve(args.path, "read");
    const target = await plan.resolve(args.output_path || args.path, "write");
    const document = await openDocument(context, plan, source);
    if (document.bytes.length > LIMITS.minifiedSource.value) {
      throw new ToolError(
        "TOO_LARGE",
        `${source.shown} is over ${LIMITS.minifiedSource.text}.`,
        "Minify it with the project's own build.",
      );
    }
    const written = await writeText(context, plan, target, await minified(document, source.shown, args, plan.job));
    return { fields: { bytes_before: document.bytes.length, bytes_after: written } };
  });
}

async function minified(
  { text, bytes, codec, encoding, ending }: TextDocument,
  name: string,
  args: MinifyArguments,
  job: Job,
): Promise<Buffer> {
  const encode = (code: string): Buffer =>
    Buffer.concat([
      bytes.subarray(0, encoding.bomLength),
      codec.encode(ending === "\r\n" ? withEnding(code, ending) : code),
    ]);
  if (text.includes(REPLACEMENT) && !encode(text).equals(bytes)) {
    const hint = "Repair those bytes, or write the file anew in one encoding.";
    throw new ToolError("ENCODING", `${name} holds bytes that are not valid ${encoding.label}.`, hint);
  }
  // An escape such as "\u20ac" must stay one: the file's encoding, or the page that loads it, may lack the character.
  const asciiOnly = !/[^\0-\x7f]/.test(text);
  try {
    return encode(await compute(job, reprintScript, { text, name, args, asciiOnly }));
  } catch (error) {
    if (!(error instanceof ToolError) || error.code !== "ENCODING") throw error;
    return encode(await compute(job, reprintScript, { text, name, args, asciiOnly: true }));
  }
}
