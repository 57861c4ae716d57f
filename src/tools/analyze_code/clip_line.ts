import { clipChars } from "../../text/clip.ts";

const LONGEST = 200;
const BEFORE_HIT = 60;

/** A line as results quote it. A long one is cut down to the part around `col`. */
export function clipLine(line: string, col = 1): string {
  const from = line.length > LONGEST && col > LONGEST - BEFORE_HIT ? clipChars(line, col - BEFORE_HIT).length : 0;
  const part = clipChars(line.slice(from), LONGEST);
  return `${from > 0 ? "…" : ""}${part.trimEnd()}${from + part.length < line.length ? "…" : ""}`;
}
