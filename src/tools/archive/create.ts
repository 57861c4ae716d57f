import { Buffer } from "node:buffer";
import { ToolError } from "../../base/errors.ts";
import { namedList } from "../../base/wording.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { notAFile } from "../../disk/reading.ts";
import { pack } from "../../files/archives/archive.ts";
import { formatByName } from "../../files/archives/format.ts";
import { type Member, requireFewMembers } from "../../files/archives/member.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import type { ChangeNotes } from "../../operations/context.ts";
import { pathsOf } from "../../policy/paths.ts";
import { requireSmallContents } from "./size.ts";

export async function planCreate(
  plan: Plan,
  inputs: readonly string[],
  dest: string,
  overwrite: boolean,
): Promise<ChangeNotes> {
  const archive = await plan.resolve(dest, "append");
  const tops = await topsByName(plan, inputs);
  const format = formatByName(dest);
  if (!format) {
    throw new ToolError("VALIDATION", `${dest} does not name a format.`, "End dest_path in .zip, .tar or .tar.gz.");
  }
  if (plan.kind(archive) && !overwrite) {
    throw new ToolError("EXISTS", `${archive.shown} already exists.`, "Choose another name, or pass overwrite: true.");
  }
  const { members, skipped } = await gather(plan, tops, archive);
  if (members.length === 0) {
    const [path] = tops.values();
    plan.policy.require(path, "read");
    if (skipped.length > 0) throw notAFile(path, "other");
    throw new ToolError("VALIDATION", `${archive.shown} cannot be packed into itself.`, "Name another dest_path.");
  }
  plan.write(archive, await pack(members, format, plan.job), { whole: true });
  return {
    fields: { members: members.length },
    partial: skipped.length > 0,
    remarks: namedList("Left out, as they may not be read", skipped),
  };
}

async function topsByName(plan: Plan, inputs: readonly string[]): Promise<Map<string, AllowedPath>> {
  const tops = new Map<string, AllowedPath>();
  for (const input of inputs) {
    const path = await plan.resolve(input, "list");
    if (plan.policy.permits(path, "read") && !plan.kind(path)) throw plan.policy.notFound(path);
    const name = pathsOf(plan.policy.machine).basename(path.given) || "root";
    const rival = tops.get(name);
    if (rival && rival.real !== path.real) {
      const message = `${rival.shown} and ${path.shown} would both be the member ${name}.`;
      throw new ToolError("VALIDATION", message, "Pack a folder that holds both.");
    }
    tops.set(name, path);
  }
  return tops;
}

async function gather(
  plan: Plan,
  tops: Map<string, AllowedPath>,
  archive: AllowedPath,
): Promise<{ members: Member[]; skipped: string[] }> {
  const members: Member[] = [];
  const skipped: string[] = [];
  let bytes = 0;
  const add = async (name: string, path: AllowedPath): Promise<void> => {
    await plan.job.yieldIfDue();
    if (plan.isSameEntry(path, archive)) return;
    const kind = plan.kind(path);
    if (!kind || kind === "other" || !plan.policy.permits(path, "read")) {
      skipped.push(path.shown);
      return;
    }
    const size = kind === "file" ? plan.size(path) : 0;
    const read = (): Promise<Uint8Array> =>
      Promise.resolve(kind === "link" ? Buffer.from(plan.linkTarget(path)!) : plan.readPart(path, 0, size));
    members.push({ name, kind, size, mode: portableMode(plan, path), modified: plan.modified(path), read });
    bytes += size;
    requireFewMembers(members.length);
    requireSmallContents(bytes);
    for (const entry of kind === "dir" ? plan.entries(path) : []) await add(`${name}/${entry.name}`, entry.path);
  };
  for (const [name, path] of tops) await add(name, path);
  return { members, skipped };
}

/** Windows has no modes, and a folder that is unpacked elsewhere must be searchable. */
function portableMode(plan: Plan, path: AllowedPath): number {
  const usual = plan.kind(path) === "file" ? 0o644 : 0o755;
  return plan.policy.machine.os === "windows" ? usual : (plan.mode(path) ?? usual) & 0o777;
}
