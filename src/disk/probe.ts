// The disk lookups that policy/ needs before a path is allowed. None reads a file's content.
import { unlessAbsent } from "./failure.ts";
import { type Kind, kindOf } from "./reading.ts";

export function realPath(path: string): string | undefined {
  return unlessAbsent(() => Deno.realPathSync(path));
}

export function kindAt(path: string): Kind | undefined {
  const info = unlessAbsent(() => Deno.lstatSync(path));
  return info && kindOf(info);
}

export function linkTarget(path: string): string | undefined {
  return kindAt(path) === "link" ? Deno.readLinkSync(path) : undefined;
}

/** The names in a folder, to find a name's spelling on disk. Empty if the folder cannot be listed. */
export function namesIn(folder: string): string[] {
  try {
    return Array.from(Deno.readDirSync(folder), (entry) => entry.name);
  } catch {
    return [];
  }
}
