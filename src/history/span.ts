// Folds a run of changes into one entry for each file, link and folder. Each is followed through its moves.
import type { Change } from "../journal/store/changes.ts";
import type { Step } from "../journal/steps/steps.ts";
import type { Machine } from "../base/machine.ts";
import { pathsOf } from "../policy/paths.ts";

/** A name in a folder. The folder is an entry, so a place goes along when its folder moves. */
export interface Place {
  folder: Entry;
  name: string;
}

/** What one step did to one entry. */
export interface StepEvent {
  /** The step's position in the span. */
  index: number;
  change: Change;
  step: Step;
  /** Absent if the step made the entry. */
  from?: Place;
  /** Absent if the step removed it. The trash is a folder like any other. */
  to?: Place;
}

/** One file, link or folder, whatever names it has had. */
export class Entry {
  /** Oldest first. */
  readonly events: StepEvent[] = [];
  /** For each name in this folder, the entries that have had it, oldest first. */
  readonly occupants: Map<string, Entry[]> = new Map();
  /** Where it is now. Absent if it is gone. */
  place?: Place;
  /** Its last place outside the trash. */
  home?: Place;

  /** @param top The path, for the top of a file system and for the trash folder. */
  constructor(readonly top?: string) {}
}

export function isSamePlace(a: Place | undefined, b: Place | undefined): boolean {
  return a?.folder === b?.folder && a?.name === b?.name;
}

/** Whether an event made, moved or removed its entry. */
export function relocates({ from, to }: StepEvent): boolean {
  return !isSamePlace(from, to);
}

export class Span {
  /** The entries that have events, in the order of their first. */
  readonly entries: Entry[] = [];
  readonly trash: Entry;
  readonly #tops = new Map<string, Entry>();
  readonly #paths: ReturnType<typeof pathsOf>;

  /** `changes` are oldest first. */
  constructor(readonly changes: readonly Change[], trashFolder: string, machine: Machine) {
    this.#paths = pathsOf(machine);
    this.trash = new Entry(trashFolder);
    let index = 0;
    for (const change of changes) {
      for (const step of change.steps) this.#fold({ index: index++, change, step });
    }
  }

  /** The entry that is at a path now. One that no step has named is taken to have been there all along. */
  at(path: string): Entry {
    if (this.#paths.dirname(path) !== path) return this.child(this.placeOf(path));
    if (!this.#tops.has(path)) this.#tops.set(path, new Entry(path));
    return this.#tops.get(path)!;
  }

  /** The entry that was at a path before the first step. Undefined if the span shows that there was none. */
  original(path: string): Entry | undefined {
    if (this.#paths.dirname(path) === path) return this.at(path);
    const folder = this.original(this.#paths.dirname(path));
    if (!folder) return undefined;
    const place = { folder, name: this.#paths.basename(path) };
    const first = folder.occupants.get(place.name)?.[0] ?? this.child(place);
    return isSamePlace(this.placeAt(first, 0), place) ? first : undefined;
  }

  placeOf(path: string): Place {
    return { folder: this.at(this.#paths.dirname(path)), name: this.#paths.basename(path) };
  }

  /** `at` for a place. */
  child(place: Place): Entry {
    return this.occupant(place) ?? this.put(new Entry(), place);
  }

  /** The entry at a place, if one is known. */
  occupant(place: Place): Entry | undefined {
    const last = place.folder.occupants.get(place.name)?.at(-1);
    return last && isSamePlace(last.place, place) ? last : undefined;
  }

  /** Moves an entry in this model. Whatever the model had at `place` must have been removed outside. */
  put(entry: Entry, place: Place | undefined): Entry {
    const displaced = place && this.occupant(place);
    if (displaced) displaced.place = undefined;
    entry.place = place;
    if (!place) return entry;
    if (place.folder !== this.trash) entry.home = place;
    const occupants = place.folder.occupants.get(place.name);
    if (occupants) occupants.push(entry);
    else place.folder.occupants.set(place.name, [entry]);
    return entry;
  }

  /** The path before the step at `index`, or by default now. Undefined if the entry did not exist or was in the trash. */
  pathOf(entry: Entry, index = Infinity): string | undefined {
    const { top, names } = this.#route(entry, index);
    return top === undefined || top === this.trash ? undefined : this.#paths.join(top.top!, ...names);
  }

  pathTo({ folder, name }: Place): string {
    return this.#paths.join(this.pathOf(folder)!, name);
  }

  /** If the entry is in the trash: the id of the trash entry, then the names that lead from that to it. */
  namesInTrash(entry: Entry): string[] | undefined {
    const { top, names } = this.#route(entry, Infinity);
    return top === this.trash ? names : undefined;
  }

  /** The place that stands for `place` now: if its folder is gone, the same name in a folder of the same name. */
  livePlace({ folder, name }: Place): Place {
    if (this.pathOf(folder) !== undefined || !folder.home) return { folder, name };
    return { folder: this.child(this.livePlace(folder.home)), name };
  }

  /** The entry, then each folder above it, as far as they exist. */
  *withAncestors(entry: Entry): Generator<Entry> {
    for (let next: Entry | undefined = entry; next; next = next.place?.folder) yield next;
  }

  /** Where an entry was before the step at `index`. */
  placeAt(entry: Entry, index: number): Place | undefined {
    if (index === Infinity) return entry.place;
    const next = entry.events.find((event) => event.index >= index);
    return next ? next.from : entry.events.length > 0 ? entry.events.at(-1)!.to : entry.home;
  }

  #route(entry: Entry, index: number): { top?: Entry; names: string[] } {
    const names: string[] = [];
    let current = entry;
    while (current.top === undefined) {
      const place = this.placeAt(current, index);
      if (!place) return { names };
      names.unshift(place.name);
      current = place.folder;
    }
    return { top: current, names };
  }

  #fold(event: Pick<StepEvent, "index" | "change" | "step">): void {
    const { step } = event;
    const here = this.placeOf(step.path);
    const note = (entry: Entry, to: Place | undefined): void => {
      if (entry.events.length === 0) this.entries.push(entry);
      entry.events.push({ ...event, from: entry.place, to });
      if (!isSamePlace(entry.place, to)) this.put(entry, to);
    };
    switch (step.op) {
      case "write":
        return note(step.before ? this.child(here) : this.#remade(here, "unlink"), here);
      case "append":
      case "truncate":
      case "chmod":
        return note(this.child(here), here);
      case "mkdir":
        return note(this.#remade(here, "rmdir"), here);
      case "copy":
      case "symlink":
        return note(new Entry(), here);
      case "unlink":
      case "rmdir":
      case "erase":
        return note(this.child(here), undefined);
      case "move":
      case "respell":
        return note(this.child(here), this.placeOf(step.to));
      case "trash":
        return note(this.child(here), { folder: this.trash, name: step.id });
      case "untrash":
        return note(this.child({ folder: this.trash, name: step.id }), here);
    }
  }

  /** What is removed and made again under the same name is one entry, so an undo and its redo add up to nothing. */
  #remade(place: Place, removal: Step["op"]): Entry {
    const wasRemovedHere = ({ events, home }: Entry): boolean =>
      events.at(-1)?.step.op === removal && isSamePlace(home, place);
    return place.folder.occupants.get(place.name)?.findLast(wasRemovedHere) ?? new Entry();
  }
}
