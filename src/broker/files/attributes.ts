// Copies ACLs and extended attributes for the core, which has no FFI. Linux keeps an ACL as an attribute.
import { Buffer } from "node:buffer";
import { ToolError } from "../../base/errors.ts";
import { isGranted } from "../../base/permissions.ts";
import { isOnWindowsVolume, mountOf } from "../../policy/paths.ts";
import { TEMP_PREFIX } from "../../policy/rules.ts";
import type { BrokerService } from "../../threads/broker_messages.ts";
import { isWritable, type Scope } from "../scope.ts";
import { hasLibc, PinnedFile } from "./xattr.ts";

/** Attributes that certify the old bytes. The kernel drops or renews them at any write. */
const TIED_TO_CONTENT = ["security.capability", "security.ima", "security.evm"];
/** Mounts whose files have Windows ACLs, which no listing of attributes shows. */
const SMB_MOUNTS = ["cifs", "smb3"];

/** See `BrokerService.copyAttributes`. */
export function copyAttributes({ from, to }: Parameters<BrokerService["copyAttributes"]>[0], scope: Scope): boolean {
  if (Deno.build.os !== "linux" || !isGranted({ name: "ffi" }) || !hasLibc()) return false;
  using source = PinnedFile.open(from);
  using target = PinnedFile.open(to);
  if (!source || !target) return false;
  if (!isWritable(source.real, scope) || !isWritable(target.real, scope) || !target.real.includes(TEMP_PREFIX)) {
    throw new ToolError(
      "NOT_ALLOWED",
      "Attributes are copied only within the writable roots and the store, and only to a temporary file.",
      "List the folder again, then retry.",
    );
  }
  const { machine } = scope;
  if (isOnWindowsVolume(source.real, machine)) return false;
  if (SMB_MOUNTS.includes(mountOf(source.real, machine)?.type ?? "")) return false;
  return copyAll(source, target);
}

/** Goes on past a failure, so that a caller with no other way keeps all that can be kept. */
function copyAll(source: PinnedFile, target: PinnedFile): boolean {
  const [wanted, present] = [source, target].map((file) =>
    file.names()?.filter((name) => !TIED_TO_CONTENT.includes(name))
  );
  if (!wanted || !present) return false;
  // A new file inherits its folder's default ACL, which the old one may not have.
  const removed = present.filter((name) => !wanted.includes(name)).map((name) => target.remove(name));
  // The ACL goes last, since it can take away the write permission that setting the others needs.
  const isAcl = (name: string): number => Number(name.startsWith("system."));
  const copied = wanted.toSorted((a, b) => isAcl(a) - isAcl(b)).map((name) => {
    const value = source.get(name);
    if (!value) return false;
    const existing = present.includes(name) ? target.get(name) : undefined;
    return (existing && Buffer.compare(existing, value) === 0) || target.set(name, value);
  });
  return [...removed, ...copied].every(Boolean);
}
