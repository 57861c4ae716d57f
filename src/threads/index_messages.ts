// What the core asks of the broker for the search index. The core keeps the names. The broker watches the folders, and
// keeps a signature of each file's contents.

export interface IndexStatus {
  state: "off" | "building" | "ready";
  /** Why it is off. */
  reason?: string;
  files: number;
}

export const TURNED_OFF: IndexStatus = { state: "off", reason: "--index=off was given", files: 0 };

/** Of several roots together: building if any is, or else ready if any is. Undefined for none. */
export function combinedStatus(each: readonly IndexStatus[]): IndexStatus | undefined {
  const inState = (wanted: string): IndexStatus | undefined => each.find(({ state }) => state === wanted);
  const first = inState("building") ?? inState("ready") ?? each.at(0);
  return first && { ...first, files: each.reduce((sum, { files }) => sum + files, 0) };
}

/** Something happened to `name` in a watched folder. An empty name means the folder itself. */
export interface FolderEvent {
  watch: number;
  name: string;
  /** The name was created, or moved here. */
  isNew: boolean;
}

/** The id of a file that has no signature, and so is always a candidate. */
export const UNSIGNED = 0;

/** A file has one signature for each block of this size. */
export const SIGNED_BLOCK_BYTES = 32 * 1024;
/** A set of a file's blocks is a 32-bit mask, in which blocks that lie 32 apart share a bit. */
export const ALL_BLOCKS = 0xffffffff;

export function bitOf(block: number): number {
  return 1 << block % 32;
}

/** What every match holds one of. */
export interface Needles {
  literals: string[];
  ignoreCase: boolean;
}

/**
 * A session is one root's watches and signature ids. A request resolves to undefined once the session is lost, as when
 * events overflow or the broker restarts: the core must then forget all it knew. A rejection says why there can be no index.
 */
export interface IndexService {
  /** Ends the root's earlier session, if any, and names a new one. */
  openIndex(root: string): Promise<string>;
  closeIndex(session: string): Promise<void>;
  /** The folder's watch number, which is absent if the folder is gone or its changes cannot be seen. */
  watchFolder(session: string, folder: string): Promise<{ watch?: number } | undefined>;
  /** An id for the present contents of each file. */
  signFiles(session: string, files: string[]): Promise<number[] | undefined>;
  /** Saves new signatures. After a sweep of the whole tree, it also removes saved ones that are mostly out of date. */
  saveIndex(session: string, isAfterSweep: boolean): Promise<true | undefined>;
  /** The events since the last call, and by id, the blocks of each signed file in which no needle can start. */
  queryIndex(
    session: string,
    needles?: Needles,
  ): Promise<{ events: FolderEvent[]; ruledOut?: Uint32Array } | undefined>;
}
