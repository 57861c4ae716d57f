// Plans the way back for the selected events of a span: the bytes of each file, then places, then modes.
import { Buffer } from "node:buffer";
import type { AllowedPath } from "../disk/allowed_path.ts";
import { identityOf, stat } from "../disk/reading.ts";
import { ToolError } from "../errors.ts";
import type { Change } from "../journal/changes.ts";
import type { Plan } from "../journal/plan.ts";
import { MAX_EDITED_BYTES } from "../journal/plan_view.ts";
import { contentOf, type StepOf } from "../journal/steps.ts";
import { Arrangement, type Arranger, recordedPath } from "./arrange.ts";
import { type Conflict, type ConflictKind, conflictOf } from "./conflicts.ts";
import { Draft, type SavedContents } from "./draft.ts";
import { changesBytes, rewind, type RewindOptions } from "./rewind.ts";
import { type Entry, type Event, isSamePlace, type Place, relocates, type Span } from "./span.ts";

const OWNER_WRITES = 0o200;

export interface TakeBackOptions extends RewindOptions {
  /** What comes back takes the path that it had, even if its folder has been moved since. */
  keepsPaths?: boolean;
}

export class TakeBack implements Arranger {
  /** Files in which other changes or outside edits were kept. */
  readonly merged: string[] = [];
  /** New folders that stay because something else is in them now. */
  readonly keptFolders: string[] = [];
  /** The events that had put something in the way of a restored file. */
  readonly displaced: Event[] = [];
  readonly isSelected: RewindOptions["isSelected"];
  readonly #conflicts = new Map<string, Conflict>();
  /** The entries whose bytes have been seen to. */
  readonly #rewound = new Set<Entry>();
  /** The mode that an entry had before it was made writable for this plan. */
  readonly #lockedModes = new Map<Entry, number>();

  constructor(
    readonly plan: Plan,
    readonly span: Span,
    private readonly saved: SavedContents,
    private readonly options: TakeBackOptions,
  ) {
    this.isSelected = options.isSelected;
    plan.checksItsOwnHashes = true;
    plan.restoresNames = true;
  }

  get conflicts(): Conflict[] {
    return [...this.#conflicts.values()];
  }

  conflict(path: AllowedPath, kind: ConflictKind, by?: Change): void {
    if (!this.#conflicts.has(path.real)) this.#conflicts.set(path.real, conflictOf(path.shown, kind, by));
  }

  /** The plan goes ahead over every conflict. The caller decides whether it may be applied. */
  async run(): Promise<void> {
    try {
      await this.#planAll();
    } catch (error) {
      if (!(error instanceof ToolError) || error.code !== "EXISTS") throw error;
      throw new ToolError("CONFLICT", error.message, "Move it out of the way first.");
    }
  }

  async #planAll(): Promise<void> {
    const { plan, span } = this;
    const entries = span.entries.filter(({ events }) => events.some(this.isSelected));
    const wanted = new Map<Entry, Place | undefined>();
    for (const entry of entries) {
      const place = this.#wantedPlace(entry);
      const isMade = !entry.events.find(this.isSelected)!.from;
      if (place ? !isSamePlace(place, entry.place) : isMade) wanted.set(entry, place);
    }
    const edited = entries.filter((entry) =>
      entry.events.some((event) => this.isSelected(event) && changesBytes(event)) && !this.#isOwnFile(entry, wanted)
    );
    for (const entry of entries) if (entry.holders.size > 0) this.#unlock(entry);
    for (const twins of this.#byInode(edited.filter((entry) => this.#pathOf(entry)))) {
      await this.#rewindFile(twins, this.#pathOf(twins[0])!);
    }
    const arrangement = new Arrangement(this, wanted);
    await arrangement.plan();
    for (const entry of edited) {
      if (this.#rewound.has(entry) || arrangement.isUnmade(entry)) continue;
      // A file that is gone is looked for under its last name.
      const path = this.#pathOf(entry) ?? recordedPath(plan, span.pathTo(span.livePlace(entry.home!)));
      await this.#rewindFile([entry], path, arrangement.removalOf(entry)?.change);
    }
    for (const entry of entries.toReversed()) this.#rewindMode(entry);
    for (const entry of arrangement.arrived) this.#touchIfReplacing(entry);
  }

  /** Whether a selected step wrote the file anew, so that taking it back removes the file. */
  #isOwnFile(entry: Entry, wanted: ReadonlyMap<Entry, Place | undefined>): boolean {
    return wanted.has(entry) && !wanted.get(entry) && entry.events.find(this.isSelected)!.step.op === "write";
  }

  #pathOf(entry: Entry): AllowedPath | undefined {
    const real = this.span.pathOf(entry);
    return real === undefined ? undefined : recordedPath(this.plan, real);
  }

  #wantedPlace(entry: Entry): Place | undefined {
    const { plan, span } = this;
    let { place } = entry;
    let later: Event | undefined;
    for (const event of entry.events.filter(relocates).reverse()) {
      const { from, to } = event;
      if (!this.isSelected(event)) {
        later ??= event;
        continue;
      }
      // What a step brought into being is removed wherever it has been moved since.
      const follows = !from || from.folder === span.trash;
      if (!follows && later && !isSamePlace(place, to) && !isSamePlace(place, from)) {
        const kind = later.to && later.to.folder !== span.trash ? "moved" : "deleted";
        this.conflict(plan.policy.at(span.pathTo(span.livePlace(later.from ?? from)))!, kind, later.change);
      }
      place = from;
    }
    const folderThen = place && this.options.keepsPaths ? span.pathOf(place.folder, 0) : undefined;
    const followsFolder = folderThen === undefined || isSamePlace(place, entry.place) ||
      span.lineage(place!.folder).some(({ events }) =>
        events.some((event) => this.isSelected(event) && relocates(event))
      );
    return followsFolder ? place : { folder: span.at(folderThen), name: place!.name };
  }

  /** Sends to the trash what has taken a path. "As it was then" may do so freely with what history accounts for. */
  async displace(path: AllowedPath, occupant: Entry | undefined): Promise<void> {
    const isKnown = occupant !== undefined && this.#isAsRecorded(occupant, path);
    if (isKnown && this.options.keepsPaths) this.displaced.push(...occupant.events);
    else this.conflict(path, "taken", isKnown ? occupant.events.findLast(relocates)?.change : undefined);
    await this.plan.trash(path);
  }

  /** Whether the span brought an entry to its path, and nothing outside has changed or added to it. */
  #isAsRecorded(entry: Entry, path: AllowedPath): boolean {
    const { plan, span } = this;
    if (!entry.events.some(relocates)) return false;
    if (plan.kind(path) !== "dir") {
      const draft = new Draft(plan, path, this.saved);
      return !rewind(draft, entry.events, { isSelected: () => true, merge: false }).overlap;
    }
    return entry.events[0].step.op !== "mkdir" ||
      plan.entries(path).every(({ name, path }) => this.#isAsRecorded(span.child({ folder: entry, name }), path));
  }

  /** Makes a file with these bytes, unless it is there already. */
  async putAt(path: AllowedPath, bytes: Uint8Array, mode: number | undefined): Promise<void> {
    if (new Draft(this.plan, path, this.saved).holds(contentOf(bytes))) return;
    if (this.plan.kind(path)) await this.displace(path, this.span.at(path.real));
    this.plan.putBack(path, bytes, { mode });
  }

  /** Groups the names of one file, since an edit through one hard link shows through the others. */
  #byInode(entries: Entry[]): Entry[][] {
    const identity = (entry: Entry): unknown => {
      const path = this.#pathOf(entry)!;
      const facts = stat(path);
      const isShared = facts?.kind === "file" && facts.links > 1;
      return isShared ? [identityOf(path), facts.size, facts.modified?.getTime()].join() : entry;
    };
    return [...Map.groupBy(entries, identity).values()];
  }

  #draftOf(events: readonly Event[], path: AllowedPath | undefined, deletedBy?: Change): Draft {
    const draft = new Draft(this.plan, path, this.saved);
    const { overlap, merged } = rewind(draft, events, this.options);
    if (path && overlap) {
      const kind = overlap.wasDeleted && (this.plan.kind(path) ?? "file") === "file" ? "deleted" : "changed";
      this.conflict(path, kind, deletedBy ?? overlap.by);
    } else if (path && merged) this.merged.push(path.shown);
    return draft;
  }

  async #rewindFile(twins: Entry[], path: AllowedPath, deletedBy?: Change): Promise<void> {
    const { plan } = this;
    await plan.job.breathe();
    for (const entry of twins) this.#rewound.add(entry);
    const events = twins.flatMap((entry) => entry.events).sort((a, b) => a.index - b.index);
    const draft = this.#draftOf(events, path, deletedBy);
    if (!draft.exists) return;
    if (draft.isRewritten) {
      if (plan.kind(path) && !this.#isEditable(path)) await plan.trash(path);
      this.#unlock(twins[0]);
      return plan.putBack(path, draft.bytes(), this.#writeOptions(twins[0]));
    }
    const cut = plan.readPart(path, draft.kept, Infinity);
    if (Buffer.compare(cut, draft.tail) === 0) return;
    this.#unlock(twins[0]);
    if (cut.length > 0) plan.truncate(path, draft.kept, cut);
    if (draft.tail.length > 0) plan.append(path, draft.tail);
  }

  #writeOptions({ events }: Entry): Pick<StepOf<"write">, "encoding" | "role"> {
    const write = events.map(({ step }) => step).findLast((step) => step.op === "write");
    return { encoding: write?.encoding, role: write?.role === "bak" ? "bak" : undefined };
  }

  #isEditable(path: AllowedPath): boolean {
    return this.plan.kind(path) === "file" && this.plan.size(path) <= MAX_EDITED_BYTES;
  }

  remake(entry: Entry, path: AllowedPath): void {
    const { step } = entry.events.at(-1)!;
    this.#rewound.add(entry);
    // `#rewindMode` takes the write permission away again, once all is in place.
    if (step.op === "rmdir") return this.plan.mkdir(path, step.mode | OWNER_WRITES);
    const draft = new Draft(this.plan, undefined, this.saved);
    const { overlap } = rewind(draft, entry.events, this.options);
    if (overlap) this.conflict(path, overlap.wasDeleted ? "deleted" : "changed", overlap.by);
    this.plan.putBack(path, draft.bytes(), { ...this.#writeOptions(entry), mode: (step as StepOf<"unlink">).mode });
  }

  isSameAs(entry: Entry, path: AllowedPath): boolean {
    const { step } = entry.events.at(-1)!;
    if (step.op === "unlink") return new Draft(this.plan, path, this.saved).holds(step.before);
    return this.plan.kind(path) === "dir";
  }

  async remove(entry: Entry, path: AllowedPath): Promise<void> {
    const { plan } = this;
    const { step, from } = entry.events.find(this.isSelected)!;
    if (step.op === "mkdir") {
      if (plan.isEmptyFolder(path)) plan.rmdir(path);
      else this.keptFolders.push(path.shown);
      return;
    }
    if (step.op === "write" && !from) {
      this.#draftOf(entry.events, path);
      if (this.#isEditable(path)) return plan.unlink(path);
      this.conflict(path, "changed");
    }
    const isAltered = step.op === "copy"
      ? await plan.digest(path) !== step.digest
      : step.op === "symlink" && plan.linkTarget(path) !== step.target;
    if (isAltered) this.conflict(path, "changed", this.#newestKeptIn(entry)?.change);
    await plan.trash(path);
  }

  async trashAgain(entry: Entry, path: AllowedPath, trashId: string): Promise<void> {
    const { plan } = this;
    const step = entry.events.find((event) => this.isSelected(event) && relocates(event))?.step;
    if (step?.op === "untrash" && step.digest !== undefined && await plan.digest(path) !== step.digest) {
      this.conflict(path, "changed", this.#newestKeptIn(entry)?.change);
    }
    await plan.trash(path, plan.isInTrash(trashId) ? undefined : trashId);
  }

  /** The newest event that stays and that altered an entry or something in it. */
  #newestKeptIn(top: Entry): Event | undefined {
    const isInside = (place?: Place): boolean => !!place && this.span.lineage(place.folder).some((it) => it === top);
    return this.span.entries
      .flatMap((entry) =>
        entry.events.filter((event) => entry === top ? changesBytes(event) : isInside(event.from) || isInside(event.to))
      )
      .filter((event) => !this.isSelected(event)).sort((a, b) => a.index - b.index).at(-1);
  }

  /** Gives back, for the length of the plan, the write permission that a change in the span took away. */
  #unlock(entry: Entry): void {
    const path = entry.events.some(({ step }) => step.op === "chmod") ? this.#pathOf(entry) : undefined;
    const mode = path && this.plan.kind(path) ? this.plan.mode(path) : undefined;
    if (mode === undefined || mode & OWNER_WRITES) return;
    this.#lockedModes.set(entry, mode);
    this.plan.chmod(path!, mode | OWNER_WRITES);
  }

  #rewindMode(entry: Entry): void {
    const { plan } = this;
    const events = entry.events.filter(({ step }) => /^(chmod|unlink|rmdir)$/.test(step.op));
    const path = events.length > 0 ? this.#pathOf(entry) : undefined;
    if (!path || !/^(file|dir)$/.test(plan.kind(path) ?? "")) return;
    let mode = this.#lockedModes.get(entry) ?? plan.mode(path);
    let later: Change | undefined;
    for (const event of events.reverse()) {
      const step = event.step as StepOf<"chmod" | "unlink" | "rmdir">;
      if (!this.isSelected(event)) later ??= event.change;
      else if (step.op !== "chmod") mode = step.mode;
      else {
        // Windows keeps only whether a file is read-only, so a mode does not read back as it was set.
        const isComparable = mode !== undefined && plan.policy.machine.os !== "windows";
        if (isComparable && mode !== step.after && mode !== step.before) this.conflict(path, "changed", later);
        mode = step.before;
      }
    }
    if (mode !== undefined) plan.chmod(path, mode);
  }

  /** A moved file keeps its time. If other bytes had its name meanwhile, `make` must see that it is new there. */
  #touchIfReplacing(entry: Entry): void {
    const path = this.#pathOf(entry);
    if (!path) return;
    const { folder, name } = entry.place!;
    const visit = (inner: AllowedPath, isReplacing: boolean): void => {
      const kind = this.plan.kind(inner);
      if (kind === "file" && (isReplacing || stat(inner))) this.plan.touch(inner);
      if (kind !== "dir" || stat(inner)?.kind !== "dir" || !this.plan.policy.permits(inner, "read")) return;
      for (const child of this.plan.entries(inner)) visit(child.path, false);
    };
    visit(path, folder.holders.get(name)!.some((holder) => holder !== entry));
  }
}
