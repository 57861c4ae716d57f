import { FILES_WITHOUT_RIPGREP } from "../../src/search/content/candidates.ts";

/** Adds enough empty files that the given ones are left to ripgrep, where it is available. */
export function padded(files) {
  const padding = Array.from({ length: FILES_WITHOUT_RIPGREP }, (_, index) => [`!padding/${index}.txt`, ""]);
  return { ...Object.fromEntries(padding), ...files };
}
