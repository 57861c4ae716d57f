// A member of an archive in any format, and the rules that hold for its name.
import { posix } from "node:path";
import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import type { Policy } from "../../policy/policy.ts";

export interface Member {
  /** With slashes, and without a leading `./` or a trailing slash. It may be absolute or hold `..`. */
  name: string;
  kind: "file" | "dir" | "link" | "hard link" | "other";
  size: number;
  mode?: number;
  modified?: Date;
  /** Its content, or where a link points. Call it at most once, before going on to the next member. */
  read(): Promise<Uint8Array>;
}

export function tidyName(stored: string): string {
  const name = stored.split("/").filter((segment) => segment !== "" && segment !== ".").join("/");
  return name && stored.startsWith("/") ? `/${name}` : name;
}

export function requireFewMembers(count: number): void {
  if (count <= LIMITS.archiveMembers.value) return;
  const hint = "Ask the user to use an archive program.";
  throw new ToolError("TOO_LARGE", `The archive has over ${LIMITS.archiveMembers.text}.`, hint);
}

/** Where a member would be if it were unpacked in `folder`. `..` stops at that folder, and links are not looked at. */
export function pathIn(
  folder: AllowedPath,
  { name, kind }: Pick<Member, "name" | "kind">,
  policy: Policy,
): AllowedPath {
  const segments = posix.normalize(`/${name.replaceAll("\\", "/")}`).split("/").filter(Boolean);
  const last = segments.length - 1;
  return segments.reduce((path, segment, at) => policy.child(path, segment, at < last || kind === "dir"), folder);
}

/**
 * A member's path, such as `a.zip/docs/b.txt`, under the strictest rule for its name. An archive is often a backup of
 * the folder that it lies in or of one above, so the name is tried in each of those too.
 */
export function memberPath(archive: AllowedPath, member: Pick<Member, "name" | "kind">, policy: Policy): AllowedPath {
  const paths = [pathIn(archive, member, policy)];
  for (let folder = policy.parent(archive); folder && policy.hasOwnerRules; folder = policy.parent(folder)) {
    paths.push(pathIn(folder, member, policy));
  }
  return paths.find((path) => !policy.permits(path, "list")) ?? paths.find((path) => !policy.permits(path, "read")) ??
    paths[0];
}
