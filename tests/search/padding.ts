import { FILES_BEFORE_RIPGREP } from "../../src/search/candidates.ts";

/** Puts enough empty files first that the given ones are left to ripgrep, where it is available. */
export function padded(files) {
  const padding = Array.from({ length: FILES_BEFORE_RIPGREP }, (_, index) => [`!padding/${index}.txt`, ""]);
  return { ...Object.fromEntries(padding), ...files };
}
