const NAMED_AT_MOST = 10;

/** One sentence that names the first few items and counts the rest, or no sentence if there are none. */
export function namedList(lead: string, items: readonly string[]): string[] {
  const more = items.length > NAMED_AT_MOST ? ` and ${items.length - NAMED_AT_MOST} more` : "";
  return items.length === 0 ? [] : [`${lead}: ${items.slice(0, NAMED_AT_MOST).join(", ")}${more}.`];
}
