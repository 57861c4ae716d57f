/** Lines and columns count from 1. */
export interface Definition {
  name: string;
  /** With the names of its parents: `Class.method`. */
  qualified: string;
  kind: string;
  /** Where the name is. */
  line: number;
  col: number;
  /** Its lines, with decorators, attributes and `export`, but not the comments above. */
  startLine: number;
  endLine: number;
  /** How many definitions it is written inside. */
  depth: number;
}
