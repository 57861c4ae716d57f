import { ToolError } from "../../base/errors.ts";
import { ARCHIVE_TYPES, archiveFormat, formatByName, SIGNATURE_BYTES } from "../../files/archives/format.ts";
import type { FileContext } from "../../files/context.ts";
import type { OpenFile } from "../../files/open_file.ts";
import type { ReadRequest } from "./request.ts";

/** What is read in place of an archive's own bytes. */
export interface ArchiveView {
  file: OpenFile;
  request: ReadRequest;
  /** Fields for the result. The note goes before any other. */
  facts: { size?: number; mime_type?: string; note?: string };
}

/** The member that was asked for, or else an archive's list. Undefined if the file is to be read as it is. */
export async function archiveView(
  file: OpenFile,
  request: ReadRequest,
  context: FileContext,
): Promise<ArchiveView | undefined> {
  const { member, encoding, symbol } = request;
  if (member) {
    const { openMember } = await import("../../files/archives/view.ts");
    return { file: await openMember(file, member, context), request, facts: {} };
  }
  const { shown } = file.path;
  const format = !encoding && formatByName(shown) && archiveFormat(shown, file.read(0, SIGNATURE_BYTES));
  if (!format) return undefined;
  if (symbol) throw new ToolError("VALIDATION", `${shown} is an archive, so it has no symbols.`, "Name a member.");
  const { openListing } = await import("../../files/archives/view.ts");
  const note = "These are the archive's members. Pass one as member to read it.";
  return {
    file: await openListing(file, context),
    request: { ...request, outline: false },
    facts: { size: file.size, mime_type: ARCHIVE_TYPES[format], note },
  };
}
