const UNITS = ["B", "KB", "MB", "GB", "TB"];

/** `512 B`, `1.5 KB`. */
export function humanSize(bytes: number): string {
  const power = Math.min(UNITS.length - 1, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${UNITS[power]}`;
}

/** ISO 8601 in UTC, to the second. */
export function timestamp(time: number): string;
export function timestamp(time: Date | number | null | undefined): string | undefined;
export function timestamp(time: Date | number | null | undefined): string | undefined {
  if (time === null || time === undefined) return undefined;
  return new Date(time).toJSON()?.replace(/\.\d+Z$/, "Z");
}

/** A name for a line of its own. It is quoted if it could break that line or pass for another name. */
export function printable(name: string): string {
  return /\p{Cc}|^\s|\s$/u.test(name) ? JSON.stringify(name) : name;
}

/** Arguments as a caller would write them: `start_line=3, end_line=9`. */
export function asArguments(values: object): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return given.map(([name, value]) => `${name}=${JSON.stringify(value)}`).join(", ");
}

const NAMED_AT_MOST = 10;

/** Lists `named`, and counts the rest of `total`. */
export function andMore(named: readonly string[], total: number): string {
  return named.join(", ") + (total > named.length ? ` and ${total - named.length} more` : "");
}

/** One sentence that names the first few items and counts the rest, or no sentence if there are none. */
export function namedList(lead: string, items: readonly string[]): string[] {
  return items.length === 0 ? [] : [`${lead}: ${andMore(items.slice(0, NAMED_AT_MOST), items.length)}.`];
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
