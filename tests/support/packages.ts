import path from "node:path";
import { fileURLToPath } from "node:url";

/** Where a dependency whose entry is at its top lies unpacked: real code that nobody here wrote. */
export function packageFolder(name) {
  return path.dirname(fileURLToPath(import.meta.resolve(name)));
}
