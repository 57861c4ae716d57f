// Reads and makes archives in any format. The work is streamed, so it yields to other calls and needs no Worker.
import { messageOf, ToolError } from "../../base/errors.ts";
import { errnoOf } from "../../disk/failure.ts";
import type { Job } from "../../threads/job.ts";
import type { ByteSource } from "../line_reader.ts";
import { type ArchiveFormat, archiveFormat, SIGNATURE_BYTES } from "./format.ts";
import type { Member } from "./member.ts";

/** The members in their stored order, without the entry that some archives have for their own top folder. */
export async function* membersOf(source: ByteSource, shown: string, job: Job): AsyncGenerator<Member> {
  const format = archiveFormat(shown, source.read(0, SIGNATURE_BYTES));
  if (!format) {
    const hint = "If it should be one, it is damaged. Ask the user to unpack other formats, such as 7z and RAR.";
    throw new ToolError("ENCODING", `${shown} is not a zip, tar or tar.gz archive.`, hint);
  }
  const members = format === "zip"
    ? (await import("./zip.ts")).zipMembers(source, job)
    : (await import("./tar.ts")).tarMembers(source, format === "tar.gz", job);
  const fail = (cause: unknown): never => {
    if (cause instanceof ToolError || errnoOf(cause)?.startsWith("E")) throw cause;
    const message = `${shown} is damaged: ${messageOf(cause).replace(/\.$/, "")}.`;
    throw new ToolError("ENCODING", message, "Ask the user for another copy.", {}, { cause });
  };
  try {
    for await (const member of members) {
      await job.yieldIfDue();
      if (member.name) yield { ...member, read: () => member.read().catch(fail) };
    }
  } catch (error) {
    fail(error);
  }
}

export async function pack(members: readonly Member[], format: ArchiveFormat, job: Job): Promise<Uint8Array> {
  if (format === "zip") return await (await import("./zip.ts")).packZip(members, job);
  return await (await import("./tar.ts")).packTar(members, format === "tar.gz", job);
}
