// Plans the reversal of the selected events of a span: the bytes of each file, then places, then modes.
import { Buffer } from "node:buffer";
import { ToolError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import { identityOf, stat } from "../disk/reading.ts";
import type { History } from "../journal/history.ts";
import type { Plan } from "../journal/plan/plan.ts";
import { contentOf, type StepOf } from "../journal/steps/steps.ts";
import type { Change } from "../journal/store/changes.ts";
import { Arrangement, type Arranger, recordedPath } from "./arrange.ts";
import { type Conflict, type ConflictKind, conflictOf } from "./conflicts.ts";
import { Draft } from "./draft.ts";
import { Modes, OWNER_WRITES } from "./modes.ts";
import { changesBytes, rewind, rewindAll, type RewindOptions } from "./rewind.ts";
import { type Entry, isSamePlace, type Place, relocates, type Span, type StepEvent } from "./span.ts";
import { wantedPlace } from "./wanted_place.ts";

export interface TakeBackOptions extends RewindOptions {
  /** What comes back takes the path that it had, even if its folder has been moved since. */
  keepsPaths?: boolean;
}

/** A file to make again under its old name, beside the entry that has gone elsewhere. */
export interface OldVersion {
  real: string;
  bytes: Uint8Array;
  mode?: number;
  /** The entry is not where history left it, so someone has removed or renamed it. */
  wasDeletedOutside: boolean;
}

export class TakeBack implements Arranger {
  /** Files in which other changes or outside edits were kept. */
  readonly merged: string[] = [];
  /** New folders that stay because something else is in them now. */
  readonly keptFolders: string[] = [];
  /** The events that had put something in the way of a restored file. */
  readonly displaced: StepEvent[] = [];
  readonly isSelected: RewindOptions["isSelected"];
  readonly #conflicts = new Map<string, Conflict>();
  /** The entries whose bytes have been rewound. */
  readonly #rewound = new Set<Entry>();
  readonly #modes: Modes;

  constructor(
    readonly plan: Plan,
    readonly span: Span,
    private readonly history: History,
    private readonly options: TakeBackOptions,
  ) {
    this.isSelected = options.isSelected;
    this.#modes = new Modes(this);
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
  async run(oldVersions: OldVersion[] = []): Promise<void> {
    try {
      await this.#planAll();
      for (const version of oldVersions) await this.#putBack(version);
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
      const place = wantedPlace(entry, this, this.options.keepsPaths);
      const isMade = !entry.events.find(this.isSelected)!.from;
      const leftTrash = entry.events.some((event) => this.isSelected(event) && event.from?.folder === span.trash);
      if (place ? !isSamePlace(place, entry.place) || (leftTrash && place.folder === span.trash) : isMade) {
        wanted.set(entry, place);
      }
    }
    const edited = entries.filter((entry) =>
      entry.events.some((event) => this.isSelected(event) && changesBytes(event)) && !this.#isOwnFile(entry, wanted)
    );
    for (const entry of entries) if (entry.occupants.size > 0) this.#modes.unlock(entry);
    for (const hardLinks of this.#byInode(edited.filter((entry) => this.pathOf(entry)))) {
      await this.#rewindFile(hardLinks, this.pathOf(hardLinks[0])!);
    }
    const arrangement = new Arrangement(this, wanted);
    await arrangement.plan();
    for (const entry of edited) {
      if (this.#rewound.has(entry) || arrangement.didNotExist(entry)) continue;
      // A file that is gone is looked for under its last name.
      const path = this.pathOf(entry) ?? recordedPath(plan, span.pathTo(span.livePlace(entry.home!)));
      await this.#rewindFile([entry], path, arrangement.removalOf(entry)?.change);
    }
    for (const entry of entries.toReversed()) this.#modes.rewind(entry);
    for (const entry of arrangement.arrived) this.#touchIfReplacing(entry);
  }

  /** Whether a selected step wrote the file anew, so that taking it back removes the file. */
  #isOwnFile(entry: Entry, wanted: ReadonlyMap<Entry, Place | undefined>): boolean {
    return wanted.has(entry) && !wanted.get(entry) && entry.events.find(this.isSelected)!.step.op === "write";
  }

  /** Where the plan has an entry so far. Undefined if it is gone or in the trash. */
  pathOf(entry: Entry): AllowedPath | undefined {
    const real = this.span.pathOf(entry);
    return real === undefined ? undefined : recordedPath(this.plan, real);
  }

  /** Sends to the trash what has taken a path. For restore, that is no conflict if history accounts for it. */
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
      const draft = new Draft(plan, path, this.history);
      return !rewindAll(draft, entry.events);
    }
    return entry.events[0].step.op !== "mkdir" ||
      plan.entries(path).every(({ name, path }) => this.#isAsRecorded(span.child({ folder: entry, name }), path));
  }

  /** Makes a file with these bytes, unless it is there already. */
  async #putBack({ real, bytes, mode, wasDeletedOutside }: OldVersion): Promise<void> {
    const path = recordedPath(this.plan, real);
    if (new Draft(this.plan, path, this.history).holds(contentOf(bytes))) return;
    if (wasDeletedOutside) this.conflict(path, "deleted");
    if (this.plan.kind(path)) await this.displace(path, this.span.at(path.real));
    this.plan.putBack(path, bytes, { mode });
  }

  /** Groups the names of one file, since an edit through one hard link shows through the others. */
  #byInode(entries: Entry[]): Entry[][] {
    const identity = (entry: Entry): unknown => {
      const path = this.pathOf(entry)!;
      const info = stat(path);
      const isShared = info?.kind === "file" && info.links > 1;
      return isShared ? [identityOf(path), info.size, info.modified?.getTime()].join() : entry;
    };
    return [...Map.groupBy(entries, identity).values()];
  }

  async #draftOf(events: readonly StepEvent[], path: AllowedPath | undefined, deletedBy?: Change): Promise<Draft> {
    const draft = new Draft(this.plan, path, this.history);
    const { overlap, merged } = await rewind(draft, events, this.options);
    if (path && overlap) {
      const kind = overlap.wasDeleted && (this.plan.kind(path) ?? "file") === "file" ? "deleted" : "changed";
      this.conflict(path, kind, deletedBy ?? overlap.by);
    } else if (path && merged) this.merged.push(path.shown);
    return draft;
  }

  async #rewindFile(hardLinks: Entry[], path: AllowedPath, deletedBy?: Change): Promise<void> {
    const { plan } = this;
    await plan.job.yieldIfDue();
    for (const entry of hardLinks) this.#rewound.add(entry);
    const events = hardLinks.flatMap((entry) => entry.events).sort((a, b) => a.index - b.index);
    const draft = await this.#draftOf(events, path, deletedBy);
    if (!draft.exists) return;
    if (draft.isRewritten) {
      draft.requireUnchanged();
      if (plan.kind(path) && !this.#isEditable(path) && !(draft.largeOnDisk && draft.savedVersion)) {
        await plan.trash(path);
      }
      this.#modes.unlock(hardLinks[0]);
      return this.#writeDraft(path, draft, this.#writeOptions(hardLinks[0]));
    }
    const cut = plan.readPart(path, draft.kept, Infinity);
    draft.requireUnchanged();
    if (Buffer.compare(cut, draft.tail) === 0) return;
    this.#modes.unlock(hardLinks[0]);
    if (cut.length > 0) plan.truncate(path, draft.kept, cut);
    if (draft.tail.length > 0) plan.append(path, draft.tail);
  }

  #writeDraft(path: AllowedPath, draft: Draft, options: Pick<StepOf<"write">, "mode" | "encoding" | "role">): void {
    const content = draft.savedVersion;
    if (!content) return this.plan.putBack(path, draft.bytes(), options);
    this.plan.putBackSaved(path, { content, bytes: this.history.open(content) }, draft.largeOnDisk, options);
  }

  #writeOptions({ events }: Entry): Pick<StepOf<"write">, "encoding" | "role"> {
    const write = events.map(({ step }) => step).findLast((step) => step.op === "write");
    return { encoding: write?.encoding, role: write?.role === "bak" ? "bak" : undefined };
  }

  #isEditable(path: AllowedPath): boolean {
    return this.plan.kind(path) === "file" && this.plan.size(path) <= LIMITS.editedFile.value;
  }

  async remake(entry: Entry, path: AllowedPath): Promise<void> {
    const { step } = entry.events.at(-1)!;
    this.#rewound.add(entry);
    // `Modes.rewind` takes the write permission away again, once all is in place.
    if (step.op === "rmdir") return this.plan.mkdir(path, step.mode | OWNER_WRITES);
    const draft = new Draft(this.plan, undefined, this.history);
    const { overlap } = await rewind(draft, entry.events, this.options);
    if (overlap) this.conflict(path, overlap.wasDeleted ? "deleted" : "changed", overlap.by);
    this.#writeDraft(path, draft, { ...this.#writeOptions(entry), mode: (step as StepOf<"unlink">).mode });
  }

  isSameAs(entry: Entry, path: AllowedPath): boolean {
    const { step } = entry.events.at(-1)!;
    if (step.op === "unlink") return new Draft(this.plan, path, this.history).holds(step.before);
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
      await this.#draftOf(entry.events, path);
      if (this.#isEditable(path)) return plan.unlink(path);
      this.conflict(path, "changed");
    }
    const digest = step.op === "copy" ? await plan.digest(path) : undefined;
    const isAltered = step.op === "copy"
      ? digest !== step.digest
      : step.op === "symlink" && plan.linkTarget(path) !== step.target;
    if (isAltered) this.conflict(path, "changed", this.#laterChangeIn(entry));
    await plan.trash(path, undefined, digest);
  }

  async trashAgain(entry: Entry, path: AllowedPath, trashId: string): Promise<void> {
    const { plan } = this;
    const step = entry.events.find((event) => this.isSelected(event) && relocates(event))?.step;
    const recorded = step?.op === "untrash" ? step.digest : undefined;
    const digest = recorded && await plan.digest(path);
    if (digest !== recorded) this.conflict(path, "changed", this.#laterChangeIn(entry));
    await plan.trash(path, plan.isInTrash(trashId) ? undefined : trashId, digest);
  }

  /** The newest change that stays, and that altered an entry or something in it. */
  #laterChangeIn(top: Entry): Change | undefined {
    const start = top.events.find(this.isSelected)!.index;
    const inside = new Set([top]);
    for (const { occupants } of inside) for (const entry of [...occupants.values()].flat()) inside.add(entry);
    const changes = [...inside]
      .flatMap((entry) => entry === top ? entry.events.filter(changesBytes) : entry.events)
      .filter((event) => event.index > start && !this.isSelected(event))
      .map(({ change }) => change);
    return this.history.netChanges(changes).at(-1);
  }

  /** A moved file keeps its time. If another file had its name meanwhile, touch it, so that `make` rebuilds. */
  #touchIfReplacing(entry: Entry): void {
    const path = this.pathOf(entry);
    if (!path) return;
    const { folder, name } = entry.place!;
    const visit = (inner: AllowedPath, isReplacing: boolean): void => {
      const kind = this.plan.kind(inner);
      if (kind === "file" && (isReplacing || stat(inner))) this.plan.touch(inner);
      if (kind !== "dir" || stat(inner)?.kind !== "dir" || !this.plan.policy.permits(inner, "read")) return;
      for (const child of this.plan.entries(inner)) visit(child.path, false);
    };
    visit(path, folder.occupants.get(name)!.some((occupant) => occupant !== entry));
  }
}
