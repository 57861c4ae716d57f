// Plans the moves, removals and returns from the trash that bring entries to their places, in an order that works.
import { ToolError } from "../base/errors.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import type { Plan } from "../journal/plan/plan.ts";
import type { Change } from "../journal/store/changes.ts";
import type { ConflictKind } from "./conflicts.ts";
import { type Entry, isSamePlace, type Place, relocates, type Span, type StepEvent } from "./span.ts";

export interface Arranger {
  plan: Plan;
  span: Span;
  isSelected(event: StepEvent): boolean;
  /** Notes a conflict. Planning goes on as if forced, so that all of them are found. */
  conflict(path: AllowedPath, kind: ConflictKind, by?: Change): void;
  /** Makes a file or folder that was removed. */
  remake(entry: Entry, path: AllowedPath): Promise<void>;
  /** Removes what a selected step made. It may leave a folder that holds other files. */
  remove(entry: Entry, path: AllowedPath): Promise<void>;
  /** Sends back to the trash, under its old id, what a selected step took out. */
  trashAgain(entry: Entry, path: AllowedPath, trashId: string): Promise<void>;
  /** Clears a path that something else has taken. */
  displace(path: AllowedPath, occupant: Entry | undefined): Promise<void>;
  /** Whether what is at a path can stand in for an entry that was removed. */
  isSameAs(entry: Entry, path: AllowedPath): boolean;
}

/** A recorded path, if no link has taken the place of a folder above it. */
export function recordedPath(plan: Plan, real: string): AllowedPath {
  const path = plan.policy.at(real)!;
  for (let folder = plan.policy.parent(path); folder; folder = plan.policy.parent(folder)) {
    if (plan.kind(folder) !== "link") continue;
    throw new ToolError("CONFLICT", `${path.shown} now leads somewhere else.`, "Put its folder back first.");
  }
  return path;
}

export class Arrangement {
  /** The entries that were moved or came back from the trash. */
  readonly arrived: Entry[] = [];
  readonly #toMove = new Map<Entry, Place>();
  /** Each with its trash id, if it goes back to the trash. */
  readonly #toRemove = new Map<Entry, string | undefined>();
  readonly #started = new Set<Entry>();
  /** The entries that wait under a temporary name. */
  readonly #parked = new Set<Entry>();

  /** `wanted` has the place of each entry that is to move, or undefined for one that is to go. */
  constructor(private readonly context: Arranger, private readonly wanted: ReadonlyMap<Entry, Place | undefined>) {
    for (const [entry, place] of wanted) {
      if (!place || place.folder === context.span.trash) this.#toRemove.set(entry, place?.name);
      else this.#toMove.set(entry, place);
    }
  }

  async plan(): Promise<void> {
    const { plan, span } = this.context;
    const files = [...this.#toRemove.keys()].filter((entry) => {
      const path = span.pathOf(entry);
      return path !== undefined && plan.kind(recordedPath(plan, path)) !== "dir";
    });
    await this.#removeAll(files);
    for (const entry of this.#toMove.keys()) await this.#moveInOrder(entry);
    await this.#removeAll([...this.#toRemove.keys()]);
  }

  /** Whether the entry, or a folder that it belongs in, did not exist at the point that we go back to. */
  didNotExist(entry: Entry): boolean {
    return [entry, ...this.#foldersAbove(entry)].some((it) => {
      const place = this.wanted.get(it);
      const isGoing = this.wanted.has(it) && (!place || place.folder === this.context.span.trash);
      // What is in a folder that mkdir made was put there by other steps, so it does not go with the folder.
      return isGoing && (it === entry || it.events[0].step.op !== "mkdir");
    });
  }

  /** The folders that will hold the entry, innermost first. */
  #foldersAbove(entry: Entry): Entry[] {
    const folders: Entry[] = [];
    for (let it = entry; it.home;) {
      const wanted = this.wanted.get(it);
      it = (wanted && wanted.folder !== this.context.span.trash ? wanted : it.home).folder;
      if (it === entry || folders.includes(it)) {
        const message = `${this.#homeOf(entry).shown} would have to go inside itself, because of a later move.`;
        throw new ToolError("CONFLICT", message, "Take back the later move first.", { next: [{ action: "list" }] });
      }
      folders.push(it);
    }
    return folders;
  }

  async #moveInOrder(entry: Entry): Promise<void> {
    const { plan, span } = this.context;
    const wanted = this.#toMove.get(entry);
    if (!wanted) return;
    // A cycle, as when two files swap names.
    if (this.#started.has(entry)) return await this.#park(entry);
    this.#started.add(entry);
    await plan.job.yieldIfDue();
    for (const folder of this.#foldersAbove(entry).reverse()) await this.#moveInOrder(folder);
    const trashed = this.#trashedTop(wanted.folder);
    if (trashed && this.#toRemove.get(trashed) && plan.isInTrash(trashed.place!.name)) await this.#park(trashed);
    if (span.pathOf(wanted.folder) === undefined && this.didNotExist(entry)) this.#toRemove.set(entry, undefined);
    else {
      const place = span.livePlace(wanted);
      const occupant = span.occupant(place);
      if (occupant && occupant !== entry) {
        if (span.withAncestors(entry).some((folder) => folder === occupant)) await this.#park(entry);
        await this.#vacate(occupant);
      }
      await this.#moveTo(entry, place);
      this.arrived.push(entry);
    }
    this.#toMove.delete(entry);
    this.#parked.delete(entry);
  }

  async #vacate(occupant: Entry): Promise<void> {
    if (!this.#toRemove.has(occupant)) return await this.#moveInOrder(occupant);
    const isInside = (entry: Entry): boolean => this.context.span.withAncestors(entry).some((it) => it === occupant);
    const isInUse = this.#toMove.entries().some(([entry, { folder }]) => isInside(entry) || isInside(folder));
    await (isInUse ? this.#park(occupant) : this.#removeAll([...this.#toRemove.keys()].filter(isInside)));
  }

  /** Puts an entry under a temporary name at the top of its root, where no other move can disturb it. */
  async #park(entry: Entry): Promise<void> {
    if (this.#parked.has(entry)) return;
    const { plan, span } = this.context;
    const folder = span.at(plan.policy.rootOf(this.#homeOf(entry).real)!.real);
    const isFree = (place: Place): boolean => !span.occupant(place) && !plan.kind(plan.policy.at(span.pathTo(place))!);
    let number = 1;
    while (!isFree({ folder, name: `.fencefs-moving-${number}` })) number++;
    await this.#moveTo(entry, { folder, name: `.fencefs-moving-${number}` });
    this.#parked.add(entry);
  }

  async #moveTo(entry: Entry, place: Place): Promise<void> {
    const { context, context: { plan, span } } = this;
    await this.#untrashFolderOf(entry);
    if (isSamePlace(entry.place, place)) return;
    const to = recordedPath(plan, span.pathTo(place));
    const now = span.pathOf(entry);
    const from = now === undefined ? undefined : recordedPath(plan, now);
    const removal = this.removalOf(entry);
    const trashId = entry.place?.folder === span.trash ? entry.place.name : undefined;
    if (from && !plan.kind(from)) {
      if (plan.kind(to)) span.put(entry, place);
      else context.conflict(from, "deleted");
      return;
    }
    if (trashId !== undefined && !plan.isInTrash(trashId)) return context.conflict(to, "purged");
    if (!from && trashId === undefined && (entry.place || !/^(unlink|rmdir)$/.test(removal?.step.op ?? ""))) {
      return context.conflict(to, removal?.step.op === "erase" ? "erased" : "deleted", removal?.change);
    }
    if (plan.kind(to) && !(from && plan.isSameEntry(from, to))) {
      if (!entry.place && context.isSameAs(entry, to)) {
        span.put(entry, place);
        return;
      }
      await context.displace(to, span.occupant(place));
    }
    if (from) await plan.move(from, to);
    else if (trashId !== undefined) await plan.untrash(trashId, to);
    else await context.remake(entry, to);
    span.put(entry, place);
  }

  /** If the entry lies inside a folder that a selected step deleted, takes that folder out of the trash. */
  async #untrashFolderOf(entry: Entry): Promise<void> {
    const top = this.#trashedTop(entry);
    if (!top || top === entry || !this.context.isSelected(top.events.at(-1)!)) return;
    if (this.#toMove.has(top)) return await this.#moveInOrder(top);
    this.#toRemove.set(top, this.#toRemove.get(top) ?? top.place!.name);
    await this.#park(top);
  }

  /** The trash entry that an entry is, or lies in. */
  #trashedTop(entry: Entry): Entry | undefined {
    const { span } = this.context;
    return span.withAncestors(entry).find(({ place }) => place?.folder === span.trash);
  }

  /** The event that removed an entry, or the folder that held it. */
  removalOf(entry: Entry): StepEvent | undefined {
    const { span } = this.context;
    const removed = span.withAncestors(entry).find(({ top, place }) => !top && (!place || place.folder === span.trash));
    const last = removed?.events.at(-1);
    return last && relocates(last) && isSamePlace(last.to, removed!.place) ? last : undefined;
  }

  /** What is in a folder goes before the folder. */
  async #removeAll(entries: Entry[]): Promise<void> {
    const { context, context: { plan, span } } = this;
    const present = entries.flatMap((entry) => {
      const real = span.pathOf(entry);
      return real === undefined ? [] : [{ entry, real }];
    });
    for (const { entry, real } of present.sort((a, b) => a.real < b.real ? 1 : -1)) {
      await plan.job.yieldIfDue();
      const path = recordedPath(plan, real);
      const trashId = this.#toRemove.get(entry);
      this.#toRemove.delete(entry);
      if (!plan.kind(path)) {
        if (trashId !== undefined) context.conflict(path, "deleted");
      } else if (trashId !== undefined) await context.trashAgain(entry, path, trashId);
      else await context.remove(entry, path);
      if (plan.kind(path) && this.#parked.has(entry)) {
        context.conflict(plan.policy.at(span.pathTo(span.livePlace(entry.events.at(-1)!.to!)))!, "taken");
        await plan.trash(path);
      }
      if (!plan.kind(path)) span.put(entry, undefined);
    }
  }

  #homeOf(entry: Entry): AllowedPath {
    const { plan, span } = this.context;
    return plan.policy.at(span.pathTo(span.livePlace(entry.home!)))!;
  }
}
