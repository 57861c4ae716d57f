/** A key with its value, by offsets. */
export interface Key {
  name: string;
  /** With the names of its parents. */
  path: string[];
  depth: number;
  start: number;
  end: number;
}
