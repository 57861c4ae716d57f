import { pathToFileURL } from "node:url";

const LARGEST_FILE = 16 * 1024 ** 2;

/** Reads a file that ships with the program, such as ripgrep or a grammar. Undefined if it is missing or too large. */
export async function readShipped(path: string): Promise<Uint8Array | undefined> {
  try {
    // A binary's files appear under TMPDIR, and if that is in /dev, only an import can read them from inside a fence.
    if (Deno.build.standalone) return (await import(pathToFileURL(path).href, { with: { type: "bytes" } })).default;
    const { isFile, size } = Deno.statSync(path);
    return isFile && size <= LARGEST_FILE ? Deno.readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}
