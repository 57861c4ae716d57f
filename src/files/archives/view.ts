// An archive as files to read: the list of its members, or one of them.
import { Buffer } from "node:buffer";
import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { printable, timestamp } from "../../base/wording.ts";
import { nearest } from "../../text/nearest.ts";
import type { FileContext } from "../context.ts";
import { OpenFile } from "../open_file.ts";
import { membersOf } from "./archive.ts";
import { type Member, memberPath, pathIn, tidyName } from "./member.ts";

/** A text with a line for each member that is not hidden. */
export async function openListing(archive: OpenFile, context: FileContext): Promise<OpenFile> {
  const { policy, job } = context;
  const lines: string[] = [];
  for await (const member of membersOf(archive, archive.path.shown, job)) {
    const path = memberPath(archive.path, member, policy);
    if (!policy.permits(path, "list")) continue;
    lines.push(`${describe(member, policy.permits(path, "read"))}\n`);
  }
  const path = policy.child(archive.path, "members.txt", false);
  return OpenFile.inMemory(path, Buffer.from(lines.join("")), context);
}

function describe({ name, kind, size, modified }: Member, isReadable: boolean): string {
  if (kind === "dir") return `${printable(name)}/`;
  const facts = !isReadable ? ["protected"] : kind === "file" ? [`${size} B`, timestamp(modified)] : [kind];
  return [printable(name), ...facts].filter(Boolean).join("\t");
}

/** Of several members with one name it gives the last, as extracting would. */
export async function openMember(archive: OpenFile, asked: string, context: FileContext): Promise<OpenFile> {
  const { policy, job } = context;
  const { shown } = archive.path;
  const wanted = tidyName(asked.replaceAll("\\", "/")).normalize();
  const others: string[] = [];
  let found: OpenFile | undefined;
  for await (const member of membersOf(archive, shown, job)) {
    const path = memberPath(archive.path, member, policy);
    if (!policy.permits(path, "list")) continue;
    if (member.name.normalize() !== wanted) {
      others.push(member.name);
      continue;
    }
    policy.require(path, "read");
    const bytes = await readFile(member, shown);
    found = OpenFile.inMemory(pathIn(archive.path, member, policy), bytes, context);
  }
  if (found) return found;
  const near = nearest(wanted, others, 3);
  const hint = near.length > 0 ? `Did you mean ${near.join(" or ")}?` : "Read the archive without member for its list.";
  throw new ToolError("NOT_FOUND", `${shown} has no member ${asked}.`, hint);
}

async function readFile({ name, kind, size, read }: Member, archive: string): Promise<Uint8Array> {
  if (size > LIMITS.readMember.value) {
    const message = `${name} in ${archive} is over ${LIMITS.readMember.text}.`;
    throw new ToolError("TOO_LARGE", message, "Extract it, and read the file.");
  }
  if (kind === "file") return await read();
  const what = kind === "dir"
    ? "a folder"
    : kind === "other"
    ? "a pipe or a device"
    : `a link to ${new TextDecoder().decode(await read())}`;
  throw new ToolError("NOT_A_FILE", `${name} in ${archive} is ${what}.`, "Name a member that is a file.");
}
