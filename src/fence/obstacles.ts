// The places where one of the fences does not work. Pure, so that every platform's cases run on any machine.
import type { Machine } from "../base/machine.ts";
import { mountOf } from "../policy/paths.ts";

/**
 * On these Landlock can deny the very folder that it allowed. It ties a rule to an inode, which most of them do not
 * keep stable. eCryptfs opens its encrypted files in another folder, under the caller's rules.
 */
const UNSUPPORTED_MOUNTS =
  /^(ecryptfs|9p|v9fs|drvfs|wslfs|lxfs|virtiofs|vboxsf|prl_fs|fakeowner|fuse.*|nfs.*|cifs|smb.*|ceph|afs|lustre|gpfs|coda)$/;

/** Why Landlock must not be used with a rule for this real path, if there is a reason. */
export function mountObstacle(path: string, machine: Machine): string | undefined {
  const mount = mountOf(path, machine);
  if (!mount) return `the mount table does not say what ${path} is on`;
  return UNSUPPORTED_MOUNTS.test(mount.type) ? `${path} is on a ${mount.type} mount, where its rules fail` : undefined;
}

/** A Windows share, however it is spelled. Merely looking one up sends the user's credentials to its host. */
export function isNetworkPath(path: string, machine: Machine): boolean {
  return machine.os === "windows" && /^([\\/]{2}|[\\/]\?\?[\\/])(?!(\?[\\/])?[a-z]:)/i.test(path);
}

/** Whether Deno refuses this path to a thread that lacks any permission at all. A mapped drive's real path counts. */
export function needsEveryPermission(path: string, machine: Machine): boolean {
  return machine.os === "windows" ? isNetworkPath(path, machine) : /^\/(dev|proc|sys)(\/|$)/.test(path);
}
