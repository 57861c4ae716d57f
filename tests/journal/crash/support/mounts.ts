// Mounts inside a test's own temporary folder. Disposing of one removes it.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

function mount(point, args) {
  execFileSync("mount", [...args, point], { stdio: "pipe" });
  // Lazily, since a server may still hold files there.
  return { point, [Symbol.dispose]: () => execFileSync("umount", ["--lazy", point]) };
}

export function tmpfs(point, size = "64m") {
  fs.mkdirSync(point, { recursive: true });
  return mount(point, ["-t", "tmpfs", "-o", `size=${size},mode=755`, "tmpfs"]);
}

export const bind = (source, point) => mount(point, ["--bind", source]);

/** `upper` is on another device than `lower`, so the lower files get inode numbers above 2^63. */
export function overlay(point, lower, upper) {
  for (const folder of [point, `${upper}/files`, `${upper}/work`]) fs.mkdirSync(folder, { recursive: true });
  const options = `lowerdir=${lower},upperdir=${upper}/files,workdir=${upper}/work,xino=on,redirect_dir=on`;
  return mount(point, ["-t", "overlay", "-o", options, "overlay"]);
}

/** An NTFS disk that ignores letter case and lists every name in lower case. Its image is the file `image`. */
export function caselessDisk(point, image) {
  fs.mkdirSync(point, { recursive: true });
  fs.writeFileSync(image, "");
  fs.truncateSync(image, 8 * 1024 * 1024);
  execFileSync("/sbin/mkntfs", ["--force", "--quick", "--quiet", image], { stdio: "pipe" });
  return mount(point, ["-t", "lowntfs-3g", "-o", "ignore_case", image]);
}

/** Why `attempt` cannot be done on a tmpfs here, if it cannot. */
export function obstacle(reason, attempt = () => {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "fencefs-mount-"));
  try {
    using _mount = tmpfs(folder);
    attempt(folder);
  } catch {
    return reason;
  } finally {
    fs.rmdirSync(folder);
  }
}

export const NO_MOUNTS = obstacle("needs the right to mount a tmpfs");
export const NO_SIGNALS = Deno.build.os === "windows" ? "needs POSIX signals and modes" : undefined;

/** A test's name, with the reason if it is skipped. */
export const titled = (name, skip) => skip ? `${name} (skipped: ${skip})` : name;

/** Writes a file until its disk has no room left. */
export function fill(file) {
  try {
    for (const block = new Uint8Array(4096);;) fs.appendFileSync(file, block);
  } catch (error) {
    if (!/no space/i.test(error.message)) throw error;
  }
}
