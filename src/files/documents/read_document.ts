import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { sha256 } from "../../text/hash.ts";
import type { BrokerService } from "../../threads/broker_messages.ts";
import { compute } from "../../threads/compute.ts";
import type { Job } from "../../threads/job.ts";
import type { ByteSource } from "../line_reader.ts";
import type { DocumentText, Selection } from "./document_text.ts";
import { encrypted, pastLimit } from "./failures.ts";
import { actualFormat, containerOf, type DocumentFormat, isEncryptedPackage } from "./formats.ts";
import { extractText } from "./read_task.ts";
import { TextCache } from "./text_cache.ts";

const TAKEN_BY: Record<keyof Selection, DocumentFormat[]> = {
  pages: ["pdf", "pptx", "odp"],
  sheet: ["xlsx", "xls", "ods"],
  range: ["xlsx", "xls", "ods"],
};

const cache = new TextCache(LIMITS.documentCache.value);

export interface DocumentContext {
  job: Job;
  broker: Pick<BrokerService, "parserCode">;
}

/** All the bytes of a document or an image. Throws TOO_LARGE before it reads one that is past the limit. */
export function wholeFile(name: string, source: ByteSource): Uint8Array {
  if (source.size > LIMITS.documentFile.value) throw pastLimit(`The size of ${name}`, LIMITS.documentFile);
  return source.read(0, source.size);
}

/** A document's text. One that cannot be read is ENCODING, with `reason` in the error's details. */
export async function readDocument(
  { name, bytes, selection = {} }: { name: string; bytes: Uint8Array; selection?: Selection },
  { job, broker }: DocumentContext,
): Promise<DocumentText> {
  const format = actualFormat(name, containerOf(bytes));
  if (!format) throw new ToolError("VALIDATION", `${name} is not a document of a known kind.`, "Read it as text.");
  for (const [argument, formats] of Object.entries(TAKEN_BY)) {
    if (selection[argument as keyof Selection] === undefined || formats.includes(format)) continue;
    const message = `${name} is ${format}, and ${argument} is for ${formats.join(", ")}.`;
    throw new ToolError("VALIDATION", message, `Leave out ${argument}. mode:"outline" gives the lines of each part.`);
  }
  const key = JSON.stringify([format, sha256(bytes), selection]);
  let outcome = cache.get(key);
  if (!outcome) {
    try {
      if (isEncryptedPackage(bytes)) throw encrypted();
      const pdfiumCode = (): Promise<Uint8Array> => broker.parserCode("pdfium");
      outcome = await compute(job, extractText, { format, bytes, selection }, { pdfiumCode });
    } catch (error) {
      if (!(error instanceof ToolError) || error.code === "CANCELLED") throw error;
      if (error.code !== "ENCODING" && error.code !== "TOO_LARGE") throw error.about(name);
      outcome = error;
    }
    cache.set(key, outcome);
  }
  if (outcome instanceof ToolError) throw outcome.about(name);
  return outcome;
}
