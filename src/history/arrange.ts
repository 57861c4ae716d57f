// Plans the moves, removals and returns from the trash that bring entries to their places, in an order that works.
import { ToolError } from "../base/errors.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import type { Plan } from "../journal/plan/plan.ts";
import type { Change } from "../journal/store/changes.ts";
import type { ConflictKind } from "./conflicts.ts";
import { type Entry, type Event, isSamePlace, type Place, relocates, type Span } from "./span.ts";

export interface Arranger {
  plan: Plan;
  span: Span;
  isSelected(event: Event): boolean;
  /** Notes a conflict. Planning goes on as if forced, so that all of them are found. */
  conflict(path: AllowedPath, kind: ConflictKind, by?: Change): void;
  /** Makes a file or folder that was removed. */
  remake(entry: Entry, path: AllowedPath): void;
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
  readonly #coming = new Map<Entry, Place>();
  /** Each with its trash id, if it goes back to the trash. */
  readonly #leaving = new Map<Entry, string | undefined>();
  readonly #started = new Set<Entry>();
  /** The entries that wait under a temporary name. */
  readonly #parked = new Set<Entry>();

  /** `wanted` has the place of each entry that is to move, or undefined for one that is to go. */
  constructor(private readonly context: Arranger, private readonly wanted: ReadonlyMap<Entry, Place | undefined>) {
    for (const [entry, place] of wanted) {
      if (!place || place.folder === context.span.trash) this.#leaving.set(entry, place?.name);
      else this.#coming.set(entry, place);
    }
  }

  async plan(): Promise<void> {
    const { plan, span } = this.context;
    const files = [...this.#leaving.keys()].filter((entry) => {
      const path = span.pathOf(entry);
      return path !== undefined && plan.kind(recordedPath(plan, path)) !== "dir";
    });
    await this.#removeAll(files);
    for (const entry of this.#coming.keys()) await this.#settle(entry);
    await this.#removeAll([...this.#leaving.keys()]);
  }

  /** Whether the entry, or a folder that it belongs in, did not exist at the point that we go back to. */
  isUnmade(entry: Entry): boolean {
    return [entry, ...this.#foldersAbove(entry)].some((it) => {
      const place = this.wanted.get(it);
      const isGoing = this.wanted.has(it) && (!place || place.folder === this.context.span.trash);
      // What a new, empty folder came to hold was put there by others, and has a life of its own.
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

  async #settle(entry: Entry): Promise<void> {
    const { plan, span } = this.context;
    const wanted = this.#coming.get(entry);
    if (!wanted) return;
    // It waits for something that waits for it, as when two files swap names.
    if (this.#started.has(entry)) return await this.#park(entry);
    this.#started.add(entry);
    await plan.job.yieldIfDue();
    for (const folder of this.#foldersAbove(entry).reverse()) await this.#settle(folder);
    const packed = this.#trashedTop(wanted.folder);
    if (packed && this.#leaving.get(packed) && plan.isInTrash(packed.place!.name)) await this.#park(packed);
    if (span.pathOf(wanted.folder) === undefined && this.isUnmade(entry)) this.#leaving.set(entry, undefined);
    else {
      const place = span.livePlace(wanted);
      const occupant = span.occupant(place);
      if (occupant && occupant !== entry) {
        if (span.lineage(entry).some((folder) => folder === occupant)) await this.#park(entry);
        await this.#vacate(occupant);
      }
      await this.#bring(entry, place);
      this.arrived.push(entry);
    }
    this.#coming.delete(entry);
    this.#parked.delete(entry);
  }

  async #vacate(occupant: Entry): Promise<void> {
    if (!this.#leaving.has(occupant)) return await this.#settle(occupant);
    const isInside = (entry: Entry): boolean => this.context.span.lineage(entry).some((it) => it === occupant);
    const isInUse = this.#coming.entries().some(([entry, { folder }]) => isInside(entry) || isInside(folder));
    await (isInUse ? this.#park(occupant) : this.#removeAll([...this.#leaving.keys()].filter(isInside)));
  }

  /** Puts an entry under a temporary name at the top of its root, where no other move can disturb it. */
  async #park(entry: Entry): Promise<void> {
    if (this.#parked.has(entry)) return;
    const { plan, span } = this.context;
    const folder = span.at(plan.policy.rootOf(this.#homeOf(entry).real)!.real);
    const isFree = (place: Place): boolean => !span.occupant(place) && !plan.kind(plan.policy.at(span.pathTo(place))!);
    let number = 1;
    while (!isFree({ folder, name: `.fencefs-moving-${number}` })) number++;
    await this.#bring(entry, { folder, name: `.fencefs-moving-${number}` });
    this.#parked.add(entry);
  }

  async #bring(entry: Entry, place: Place): Promise<void> {
    const { context, context: { plan, span } } = this;
    await this.#unpack(entry);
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
      if (!entry.place && context.isSameAs(entry, to)) return void span.put(entry, place);
      await context.displace(to, span.occupant(place));
    }
    if (from) await plan.move(from, to);
    else if (trashId !== undefined) await plan.untrash(trashId, to);
    else context.remake(entry, to);
    span.put(entry, place);
  }

  /** If the entry lies inside a folder that a selected step deleted, takes that folder out of the trash. */
  async #unpack(entry: Entry): Promise<void> {
    const top = this.#trashedTop(entry);
    if (!top || top === entry || !this.context.isSelected(top.events.at(-1)!)) return;
    if (this.#coming.has(top)) return await this.#settle(top);
    this.#leaving.set(top, this.#leaving.get(top) ?? top.place!.name);
    await this.#park(top);
  }

  /** The trash entry that an entry is, or lies in. */
  #trashedTop(entry: Entry): Entry | undefined {
    const { span } = this.context;
    return span.lineage(entry).find(({ place }) => place?.folder === span.trash);
  }

  /** The event that removed an entry, or the folder that held it. */
  removalOf(entry: Entry): Event | undefined {
    const { span } = this.context;
    const removed = span.lineage(entry).find(({ top, place }) => !top && (!place || place.folder === span.trash));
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
      const trashId = this.#leaving.get(entry);
      this.#leaving.delete(entry);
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
