import type { ToolError } from "../base/errors.ts";
import type { TextBlock } from "../files/text_blocks.ts";
import type { Edit } from "../text/edit/document.ts";

export interface BlockEdits {
  edits: Iterable<Edit>;
  count: number;
  /** The start of a row that goes on in the next block. No edit lies past it. */
  unfinishedAt?: number;
}

/** Makes one pass over a file, from its first block to its last. */
export interface BlockEditor {
  edit(block: TextBlock): Promise<BlockEdits>;
  /** What the caller should know of the blocks so far. */
  remarks(): string[];
  noMatch(): ToolError;
}

export interface BlockEdit {
  newEditor(): BlockEditor;
  encoding?: string;
  expectedCount?: number;
}
