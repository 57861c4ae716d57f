/** What an edit does to an Office file. */
export interface PartChanges {
  /** The new XML of each part that changes, or undefined for one that is removed. */
  parts: ReadonlyMap<string, string | undefined>;
  /** The replacements or cells. */
  count: number;
  notes: string[];
}
