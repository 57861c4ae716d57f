import type { Arranger } from "./arrange.ts";
import { type Entry, isSamePlace, type Place, relocates, type StepEvent } from "./span.ts";

type Context = Pick<Arranger, "plan" | "span" | "isSelected" | "conflict">;

/**
 * Where an entry is once its selected events are taken back. Undefined if it is not to exist.
 * @param keepsPaths It takes the path that it had, even if its folder has been moved since.
 */
export function wantedPlace(entry: Entry, context: Context, keepsPaths = false): Place | undefined {
  const { plan, span, isSelected } = context;
  let { place } = entry;
  let later: StepEvent | undefined;
  for (const event of entry.events.filter(relocates).reverse()) {
    const { from, to } = event;
    if (!isSelected(event)) {
      later ??= event;
      continue;
    }
    // What a step created is removed wherever it has been moved since.
    const follows = !from || from.folder === span.trash;
    if (!follows && later && !isSamePlace(place, to) && !isSamePlace(place, from)) {
      const kind = later.to && later.to.folder !== span.trash ? "moved" : "deleted";
      const named = later.from && later.from.folder !== span.trash ? later.from : from;
      context.conflict(plan.policy.at(span.pathTo(span.livePlace(named)))!, kind, later.change);
    }
    place = from;
  }
  const folderThen = place && keepsPaths ? span.pathOf(place.folder, 0) : undefined;
  const followsFolder = folderThen === undefined || isSamePlace(place, entry.place) ||
    span.withAncestors(place!.folder).some(({ events }) =>
      events.some((event) => isSelected(event) && relocates(event))
    );
  return followsFolder ? place : { folder: span.at(folderThen), name: place!.name };
}
