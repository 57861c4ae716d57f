/** Undefined if the path cannot be reached. It spares the main thread `node:fs`, which takes 30 ms of a start to load. */
export function fileInfo(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
  } catch {
    return undefined;
  }
}
