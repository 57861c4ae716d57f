import type { Savepoint } from "./savepoint.ts";

/** A guard's finding about a planned change. */
export interface Finding {
  /**
   * "rewrite" is refused by a tool that takes `allow_rewrite`, and is a warning in any other. "loss" is a warning,
   * and "unread" a note. `allow_rewrite` drops those three. "note" is a note that always stays.
   */
  kind: "rewrite" | "loss" | "unread" | "note";
  message: string;
  /** What to do instead. */
  hint?: string;
}

/** What the guards learn while a change is planned. It is not recorded in history. */
export class Advice {
  readonly findings: Finding[] = [];
  /** The real paths of the files whose whole text the caller sent. */
  readonly sentWhole: Map<string, true> = new Map();
  /** The end of each unfinished last line that an append continues, by real path. */
  readonly joinedLines: Map<string, string> = new Map();

  constructor(private readonly savepoint: Savepoint) {}

  add(finding: Finding): void {
    this.findings.push(finding);
    this.savepoint.onFailure(() => this.findings.pop());
  }

  noteSentWhole(real: string): void {
    this.savepoint.set(this.sentWhole, real, true);
  }

  noteJoinedLine(real: string, line: string): void {
    this.savepoint.set(this.joinedLines, real, line);
  }
}
