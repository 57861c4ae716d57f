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
  /** A function's parameters and result, as written after its name, on one line. */
  signature?: string;
  /** The first line of the comment directly above it. */
  commentLine?: number;
  /** Where it starts and ends within its lines. Absent where there is no syntax tree. */
  offsets?: { start: number; end: number };
  /** It holds a syntax error, or lies in one. */
  hasError?: boolean;
}
