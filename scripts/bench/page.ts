// Keeps the table of figures in docs/internals/performance.md up to date.
import { TABLE_HEAD } from "./row.ts";

export const PERFORMANCE_PAGE = new URL("../../docs/internals/performance.md", import.meta.url);

const BETWEEN_MARKERS = /(?<=<!-- bench:start -->\n).*?(?=<!-- bench:end -->)/s;

/** Puts the `measured` table lines into `page`. Other rows keep their lines, and `ids` gives the order. */
export function withFigures(page: string, ids: readonly string[], measured: readonly string[]): string {
  const table = BETWEEN_MARKERS.exec(page)?.[0];
  if (table === undefined) throw new Error("The performance page lacks its bench:start and bench:end markers.");
  const lineOf = new Map([...table.split("\n"), ...measured].map((line) => [line.split("|")[1]?.trim(), line]));
  const lines = ids.flatMap((id) => lineOf.get(id) ?? []);
  return page.replace(BETWEEN_MARKERS, () => `\n${TABLE_HEAD}\n${lines.join("\n")}\n\n`);
}
