// Brings a table up to date, by an ordinary walk of what it lacks: watch a folder, then list it, then sign its files.
import { basename, dirname } from "node:path";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { type Kind, list, stat } from "../../disk/reading.ts";
import { documentFormat } from "../../files/documents/formats.ts";
import type { Policy } from "../../policy/policy.ts";
import { type IndexService, UNSIGNED } from "../../threads/index_messages.ts";
import { Job } from "../../threads/job.ts";
import type { WalkEntry } from "../walk/entry.ts";
import { Walker } from "../walk/walker.ts";
import { CHANGED, type FolderTable, SIGNING } from "./table.ts";
import { sieveOfIds, TreeView } from "./view.ts";

const LARGEST_TREE = { files: 500_000, folders: 50_000 };
/** Few enough that the broker's other requests do not wait long. */
const FILES_A_REQUEST = 64;
/** Ripgrep gets through more files than this, such as images, faster than the scanner does. */
const MOST_UNSIGNED = 400;
const MOST_CHECKED_FOR_LINKS = 1000;

/** One session with the broker, and what is known through it. */
export interface Session {
  name: string;
  root: AllowedPath;
  table: FolderTable;
}

export interface UpdateContext {
  policy: Policy;
  broker: IndexService;
}

/** False if the session was lost meanwhile. Throws the reason if the tree cannot be indexed. */
export async function update(session: Session, context: UpdateContext): Promise<boolean> {
  const { table, root } = session;
  const view = new TreeView(table, sieveOfIds((id) => id === CHANGED));
  const walker = backgroundWalker(context.policy);
  let isLost = false;
  let hasUnwatched = false;
  let failure: unknown;
  async function watch(path: AllowedPath): Promise<number | undefined> {
    // The walker would take an exception in its listing for an unreadable folder.
    const answer = await context.broker.watchFolder(session.name, path.real).catch((error) => {
      failure = error;
    });
    isLost = !answer;
    hasUnwatched ||= answer?.watch === undefined;
    return answer?.watch;
  }
  walker.listing = async (path) => {
    if (isLost) return [];
    const parent = table.get(dirname(path.real));
    if (!table.get(path.real) && (parent || path.real === root.real)) {
      const folder = table.reserve(path, basename(path.real), parent);
      table.fill(folder, await watch(path));
    }
    return view.list(path) ?? [];
  };
  for await (const batch of walker.batches(root)) {
    if (table.files > LARGEST_TREE.files || table.folders > LARGEST_TREE.folders) {
      throw new Error("the tree has more than 500,000 files or 50,000 folders");
    }
    for (let start = 0; start < batch.length && !isLost; start += FILES_A_REQUEST) {
      isLost = !await sign(batch.slice(start, start + FILES_A_REQUEST), walker, session, context);
    }
    if (isLost) break;
  }
  if (failure) throw failure;
  const unsigned = table.all().flatMap(({ files }) => [...files.values()].filter((id) => id === UNSIGNED));
  table.isPatchy = hasUnwatched || unsigned.length > MOST_UNSIGNED;
  return !isLost;
}

async function sign(
  entries: WalkEntry[],
  walker: Walker,
  { name: session, table }: Session,
  { policy, broker }: UpdateContext,
): Promise<boolean> {
  const asked = entries.flatMap((entry) => {
    const folder = table.get(entry.folder.path.real);
    const path = folder?.files.get(entry.name) === CHANGED ? pathToSign(entry, walker, policy) : undefined;
    if (!folder || !path) return [];
    const isWanted = policy.permits(path, "read") && !documentFormat(entry.name);
    folder.files.set(entry.name, isWanted ? SIGNING : UNSIGNED);
    return isWanted ? [{ folder, name: entry.name, real: path.real }] : [];
  });
  if (asked.length === 0) return true;
  const ids = await broker.signFiles(session, asked.map(({ real }) => real));
  if (!ids) return false;
  for (const [index, { folder, name }] of asked.entries()) {
    if (folder.files.get(name) === SIGNING) folder.files.set(name, ids[index]);
  }
  return true;
}

/** Dotfiles are signed even if ignored. Otherwise an ignored `.gitignore` would keep its folder in every search. */
function pathToSign(entry: WalkEntry, walker: Walker, policy: Policy): AllowedPath | undefined {
  return entry.name[0] === "." ? policy.child(entry.folder.path, entry.name, false) : walker.admit(entry);
}

export async function hasFiles(root: AllowedPath, fewest: number, policy: Policy): Promise<boolean> {
  let count = 0;
  for await (const batch of backgroundWalker(policy).batches(root)) {
    count += batch.filter(({ kind }) => kind === "file").length;
    if (count >= fewest) return true;
  }
  return false;
}

/**
 * Whether these new entries may hold a hard link. A write through one gives no event for the file's other name.
 * Folders among them are not watched yet, and are searched.
 */
export function mayHoldHardLink(arrivals: Iterable<AllowedPath>, policy: Policy): boolean {
  const pending = [...arrivals];
  for (const path of pending) {
    if (pending.length > MOST_CHECKED_FOR_LINKS) return true;
    let inner: { name: string; kind: Kind }[];
    try {
      const info = stat(path);
      if (info?.kind === "file" && info.links > 1) return true;
      inner = info?.kind === "dir" ? list(path) : [];
    } catch {
      return true;
    }
    for (const { name, kind } of inner) pending.push(policy.child(path, name, kind === "dir"));
  }
  return false;
}

function backgroundWalker(policy: Policy): Walker {
  return new Walker(policy, new Job(), { ignoring: "obey", deadline: Infinity });
}
