// The index as searches use it. It narrows what the walker lists, and decides nothing else.
import { Buffer } from "node:buffer";
import type { Settings } from "../../base/settings.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import type { Policy } from "../../policy/policy.ts";
import {
  ALL_BLOCKS,
  combinedStatus,
  type IndexService,
  type IndexStatus,
  type Needles,
  TURNED_OFF,
} from "../../threads/index_messages.ts";
import type { Query } from "../content/query.ts";
import type { CandidateSource } from "../content/ripgrep_filter.ts";
import type { WalkEntry } from "../walk/entry.ts";
import type { Selection } from "../walk/selection.ts";
import { RootIndex } from "./root_index.ts";
import { isSigned } from "./table.ts";
import { type Sieve, sieveOfIds, sieveOfNames, TreeView } from "./view.ts";

/** The length of a gram. */
const SHORTEST_NEEDLE_BYTES = 3;

export interface IndexContext {
  policy: Policy;
  settings: Pick<Settings, "index">;
  broker: IndexService;
}

/** The index's part in one content search. */
export interface ContentFilter {
  /** The mask of the file's blocks in which no match can start. */
  blocksRuledOut(entry: WalkEntry): number;
  /** The rest of the selection's walk, without what is ruled out. Until then it is whole, for counting a small tree. */
  narrow(walk: CandidateSource): CandidateSource;
  /** Set if the index lacks so many files that ripgrep is still worth starting. */
  isPatchy: boolean;
}

/** By root. They last as long as the core, which has one settings object. */
const indexes = new WeakMap<IndexContext["settings"], Map<string, RootIndex>>();

/** Undefined if the index cannot help. Call it before the selection is walked, which then serves this query alone. */
export async function filterContents(
  selection: Selection,
  query: Query,
  context: IndexContext,
): Promise<ContentFilter | undefined> {
  const literals = query.literals ?? query.words;
  if (!literals?.every((literal) => Buffer.byteLength(literal) >= SHORTEST_NEEDLE_BYTES)) return undefined;
  const needles = { literals, ignoreCase: query.matcher.regex.ignoreCase };
  function sieveOf(ruledOut?: Uint32Array): Sieve {
    const ruledOutOf = (id: number): number => isSigned(id) ? ruledOut?.[id] ?? 0 : 0;
    return { ...sieveOfIds((id) => ruledOutOf(id) !== ALL_BLOCKS), ruledOutOf };
  }
  let isWhole = true;
  const views = await useViews(selection, { needles, sieveOf, isWhole: () => isWhole }, context);
  if (!views) return undefined;
  const blocksRuledOut = ({ folder, name, named }: WalkEntry): number =>
    named ? 0 : Math.max(...views.map((view) => view.blocksRuledOut(folder.path, name)));
  async function* narrow(walk: CandidateSource): CandidateSource {
    isWhole = false;
    for await (const batch of walk) yield batch.filter((entry) => blocksRuledOut(entry) !== ALL_BLOCKS);
  }
  return { blocksRuledOut, narrow, isPatchy: views.some(({ table }) => table.isPatchy) };
}

/** Lets the walk leave out names that lack `fragment`, which is ASCII in lower case, and may be empty. */
export async function filterNames(selection: Selection, fragment: string, context: IndexContext): Promise<void> {
  await useViews(selection, { sieveOf: () => sieveOfNames(fragment), isWhole: () => false }, context);
}

export async function indexStatus({ settings }: IndexContext): Promise<IndexStatus> {
  if (settings.index === "off") return TURNED_OFF;
  const each = await Promise.all([...indexes.get(settings)?.values() ?? []].map((index) => index.status()));
  return combinedStatus(each) ?? { state: "off", reason: "nothing has been searched yet", files: 0 };
}

/** Makes the selection's walker list folders from the index, if that is ready for all of its tops. */
async function useViews(
  selection: Selection,
  { needles, sieveOf, isWhole }: { needles?: Needles; sieveOf(ruledOut?: Uint32Array): Sieve; isWhole(): boolean },
  context: IndexContext,
): Promise<TreeView[] | undefined> {
  const { folders, filters, walker } = selection;
  // Whether `[slug]` in a file type is a name or a set depends on the entries that are matched together with it.
  const dependsOnBatches = filters.fileTypes?.some((type) => /\[|\{.*\//.test(type));
  if (context.settings.index === "off" || filters.noIgnore || dependsOnBatches) return undefined;
  const needed = new Set(folders.map((folder) => indexOf(folder, context)));
  const views: TreeView[] = [];
  for (const index of needed) {
    const answer = await walker.job.unlessCancelled(index.query(needles));
    const tops = folders.filter((folder) => indexOf(folder, context) === index);
    if (answer && tops.every(({ real }) => answer.table.get(real))) {
      views.push(new TreeView(answer.table, sieveOf(answer.ruledOut)));
    }
  }
  if (views.length === 0 || views.length < needed.size) return undefined;
  walker.listing = (path) => {
    for (const view of views) {
      const found = view.list(path, isWhole());
      if (found) return found;
    }
    // It may be a folder that is no longer ignored.
    indexOf(path, context).updateSoon();
  };
  return views;
}

function indexOf(path: AllowedPath, { policy, broker, settings }: IndexContext): RootIndex {
  const byRoot = indexes.get(settings) ?? new Map<string, RootIndex>();
  indexes.set(settings, byRoot);
  const { real } = policy.rootOf(path.real)!;
  const index = byRoot.get(real) ??
    new RootIndex(policy.at(real, true)!, settings.index === "always", { policy, broker });
  byRoot.set(real, index);
  return index;
}
