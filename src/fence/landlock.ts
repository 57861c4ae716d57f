// Linux's Landlock, called through libc. It binds the calling thread and every thread that this one starts later.
import type { LandlockRules } from "../threads/launcher_messages.ts";

/** Below this version the kernel refuses every rename between folders. */
export const MINIMUM_ABI = 2;

const CREATE_RULESET = 444n;
const ADD_RULE = 445n;
const RESTRICT_SELF = 446n;
const ASK_VERSION = 1n;
const RULE_PATH_BENEATH = 1n;
const PR_SET_NO_NEW_PRIVS = 38;
const O_PATH_CLOEXEC = 0o10000000 | 0o2000000;

const EXECUTE = 1n << 0n;
const READ_FILE = 1n << 2n;
const READ_FOLDER = 1n << 3n;
const MAKE_DEVICE = 1n << 6n | 1n << 11n;
/** Every right up to moving between folders. */
const ABI_2_RIGHTS = (1n << 14n) - 1n;
const TRUNCATE = 1n << 14n;

const SYMBOLS = {
  syscall: { parameters: ["i64", "i64", "i64", "i64", "i64"], result: "i64" },
  prctl: { parameters: ["i32", "u64", "u64", "u64", "u64"], result: "i32" },
  open: { parameters: ["buffer", "i32"], result: "i32" },
  access: { parameters: ["buffer", "i32"], result: "i32" },
  close: { parameters: ["i32"], result: "i32" },
} as const;

let library: Deno.DynamicLibrary<typeof SYMBOLS> | undefined;

function libc(): Deno.DynamicLibrary<typeof SYMBOLS>["symbols"] {
  return (library ??= Deno.dlopen("libc.so.6", SYMBOLS)).symbols;
}

/** The kernel's Landlock version, or 0 without one. Needs the ffi permission. */
export function landlockAbi(): number {
  try {
    return Math.max(0, Number(libc().syscall(CREATE_RULESET, 0n, 0n, ASK_VERSION, 0n)));
  } catch {
    return 0;
  }
}

/**
 * Confines this thread for good, or throws and leaves it unconfined.
 * No descriptor stays open, so the rules do not keep a disk from being unmounted. The kernel holds each folder's inode,
 * so a folder that is deleted and made again gets a new number, and the change is noticed.
 */
export function restrictThread(rules: LandlockRules): void {
  const { syscall, prctl, open, access, close } = libc();
  const handled = ABI_2_RIGHTS | (landlockAbi() >= 3 ? TRUNCATE : 0n);
  const folders: number[] = [];

  // One buffer serves both kernel structures: 8 bytes of rights, then a descriptor.
  const struct = new DataView(new ArrayBuffer(12));
  const address = BigInt(Deno.UnsafePointer.value(Deno.UnsafePointer.of(struct.buffer)));
  struct.setBigUint64(0, handled, true);
  const ruleset = BigInt(checked(syscall(CREATE_RULESET, address, 8n, 0n, 0n), "make a rule set"));
  const allow = (path: string, rights: bigint): void => {
    const folder = checked(open(cString(path), O_PATH_CLOEXEC), `open ${path}`);
    folders.push(folder);
    struct.setBigUint64(0, rights, true);
    struct.setInt32(8, folder, true);
    checked(syscall(ADD_RULE, ruleset, RULE_PATH_BENEATH, address, 0n), `add a rule for ${path}`);
  };
  // Deno's own stat refuses /proc to a thread that lacks any permission.
  const isFolder = (path: string): boolean => access(cString(`${path}/`), 0) === 0;
  try {
    for (const path of rules.read) allow(path, READ_FILE | (isFolder(path) ? READ_FOLDER : 0n));
    for (const path of rules.write) allow(path, handled & ~(EXECUTE | MAKE_DEVICE));
    checked(prctl(PR_SET_NO_NEW_PRIVS, 1n, 0n, 0n, 0n), "give up new privileges");
    checked(syscall(RESTRICT_SELF, ruleset, 0n, 0n, 0n), "apply the rules");
  } finally {
    for (const folder of folders) close(folder);
    close(Number(ruleset));
  }
}

function cString(text: string): Uint8Array<ArrayBuffer> {
  return new TextEncoder().encode(`${text}\0`);
}

function checked(result: number | bigint, step: string): number {
  if (result < 0) throw new Error(`the kernel refused to ${step}`);
  return Number(result);
}
