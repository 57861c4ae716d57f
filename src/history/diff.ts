// What a span of changes adds up to, file by file.
import { Buffer } from "node:buffer";
import { ToolError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { type Kind, list } from "../disk/reading.ts";
import type { Change } from "../journal/store/changes.ts";
import { isInside } from "../policy/paths.ts";
import type { Draft } from "./draft.ts";
import { Present, type Sources } from "./present.ts";
import { changesBytes, rewind, rewindAll } from "./rewind.ts";
import { type Entry, isSamePlace, relocates, type Span } from "./span.ts";

export interface Version {
  /** As results show it. */
  path: string;
  real: string;
  kind: Kind;
  mode?: number;
  /** A link's are its target. Absent for a folder, for a file that only moved, and where they cannot be had. */
  bytes?: Uint8Array;
}

export interface FileDiff {
  /** Absent if it was made. */
  before?: Version;
  /** Absent if it was removed. */
  after?: Version;
  /** "both": an outside edit is mixed into the agent's, and cannot be told apart. */
  by: "agent" | "outside" | "both";
  /** Its own name or folder changed, and not just a folder above it. */
  isMoved: boolean;
  /** For the end of a very long file: how many bytes come before both versions' `bytes`. */
  offset?: number;
  /** Why bytes that a patch would need are absent. */
  missing?: "too large" | "no longer kept" | "protected";
  /** The id of the trash entry that holds it. */
  trashId?: string;
}

export interface DiffOptions {
  /**
   * "first": the first change alone. "all": all of them, with outside edits set apart. "now": the first change's files,
   * from before it to the disk.
   */
  extent: "first" | "all" | "now";
  /** Only what lies, or lay, in this real path. */
  under?: string;
  /** List each file of a folder that was moved, copied or deleted, as a patch needs. */
  everyFile?: boolean;
}

/** `changes` are oldest first, and reach to the newest. The result is sorted by path. */
export function diffOf(changes: readonly Change[], options: DiffOptions, sources: Sources): Promise<FileDiff[]> {
  return new Differ(changes, options, sources).run();
}

class Differ {
  readonly #present: Present;
  readonly #span: Span;
  /** The index of the first step that is not shown. */
  readonly #end: number;
  #loaded = 0;

  constructor(changes: readonly Change[], private readonly options: DiffOptions, private readonly sources: Sources) {
    this.#present = new Present(changes, sources);
    this.#span = this.#present.span;
    this.#end = options.extent === "first" ? changes[0].steps.length : Infinity;
  }

  async run(): Promise<FileDiff[]> {
    const described = (await this.#entries()).flatMap((entry) => {
      const diff = this.#describe(entry);
      return diff ? [{ entry, diff }] : [];
    });
    const [sources, targets] = (["before", "after"] as const).map((side) =>
      new Set(described.map(({ diff }) => diff[side]?.real))
    );
    const diffs: FileDiff[] = [];
    for (const { entry, diff } of described) {
      await this.sources.job.yieldIfDue();
      const { before, after } = diff;
      const swapsName = before?.real !== after?.real && (targets.has(before?.real) || sources.has(after?.real));
      const needsBytes = !before || !after || entry.events.some(changesBytes) || this.options.extent === "now" ||
        (this.options.everyFile && swapsName);
      diffs.push(...needsBytes ? await this.#withBytes(entry, diff) : [diff]);
    }
    const key = ({ before, after }: FileDiff): string => (before ?? after)!.real;
    return diffs.filter((diff) => this.#differs(diff)).sort((a, b) =>
      Number(key(a) > key(b)) - Number(key(a) < key(b))
    );
  }

  async #entries(): Promise<Entry[]> {
    const span = this.#span;
    const { extent, everyFile } = this.options;
    const found = new Set(
      span.entries.filter(({ events }) => extent === "all" || events[0].change === span.changes[0]),
    );
    for (const entry of everyFile ? found : []) {
      if (span.pathOf(entry, 0) === span.pathOf(entry, this.#end)) continue;
      await this.sources.job.yieldIfDue();
      const path = this.#present.locate(entry);
      const names = path && this.#present.view.kind(path) === "dir" ? list(path) : [];
      for (const { name } of names) if (!entry.occupants.has(name)) span.child({ folder: entry, name });
      for (const inner of [...entry.occupants.values()].flat()) found.add(inner);
    }
    return [...found];
  }

  /** All but the bytes. */
  #describe(entry: Entry): FileDiff | undefined {
    const { policy, history } = this.sources;
    const { under, extent } = this.options;
    const span = this.#span;
    const found = this.#present.locate(entry);
    const isGone = extent === "now" && !found;
    const paths = [span.pathOf(entry, 0), isGone ? undefined : this.#span.pathOf(entry, this.#end)];
    const known = paths.filter((path) => path !== undefined);
    if (!known.some((path) => under === undefined || isInside(under, path, policy.machine))) return undefined;
    if (!known.every((path) => policy.rootOf(path) && policy.permits(policy.at(path, true)!, "list"))) return undefined;
    const kind = this.#kindOf(entry);
    const [before, after] = paths.map((real, side) =>
      real === undefined
        ? undefined
        : { path: policy.show(real), real, kind, mode: this.#modeAt(entry, side === 0 ? 0 : this.#end) }
    );
    return {
      before,
      after,
      by: "agent",
      isMoved: !!before && !!after && !isSamePlace(span.placeAt(entry, 0), span.placeAt(entry, this.#end)),
      missing: known.every((path) => history.canRead(path)) ? undefined : "protected",
      trashId: span.namesInTrash(entry)?.[0],
    };
  }

  #kindOf(entry: Entry): Kind {
    const ops = entry.events.map(({ step }) => step.op);
    if (entry.events.some(changesBytes)) return "file";
    if (ops.includes("symlink")) return "link";
    if (ops.includes("mkdir") || ops.includes("rmdir") || entry.occupants.size > 0) return "dir";
    const path = this.#present.locate(entry);
    return path ? this.#present.view.kind(path)! : "file";
  }

  #modeAt(entry: Entry, index: number): number | undefined {
    for (const { step } of entry.events.filter((event) => event.index >= index)) {
      if (step.op === "chmod") return step.before;
      if (step.op === "unlink" || step.op === "rmdir") return step.mode;
    }
    const path = this.#present.locate(entry);
    return path && this.#present.view.mode(path);
  }

  async #withBytes(entry: Entry, diff: FileDiff): Promise<FileDiff[]> {
    const { kind } = (diff.before ?? diff.after)!;
    if (diff.missing || kind === "other") return [diff];
    if (kind === "file") return await this.#fileDiffs(entry, diff);
    const path = this.#present.locate(entry);
    if (kind === "dir") return [path || diff.after ? diff : { ...diff, missing: this.#lossOf(entry) }];
    const made = entry.events.map(({ step }) => step).find((step) => step.op === "symlink");
    const bytes = Buffer.from(made?.target ?? this.#present.view.linkTarget(path!)!);
    return [{
      ...diff,
      before: diff.before && { ...diff.before, bytes },
      after: diff.after && { ...diff.after, bytes },
    }];
  }

  #lossOf({ events }: Entry): FileDiff["missing"] {
    return events.findLast(relocates)?.step.op === "rmdir" ? undefined : "no longer kept";
  }

  async #fileDiffs(entry: Entry, diff: FileDiff): Promise<FileDiff[]> {
    const { extent } = this.options;
    const draft = (): Draft => this.#present.draft(entry);
    if (extent === "now") {
      const first = draft();
      const by = rewindAll(first, entry.events) ? "both" : "agent";
      return [this.#withDrafts({ ...diff, by }, first, draft())];
    }
    const own = entry.events.filter(({ index }) => index < this.#end);
    const first = this.#afterLastStep(entry);
    const overlap = rewindAll(first, own);
    const recorded = this.#withDrafts({ ...diff, by: overlap ? "both" : "agent" }, first, this.#afterLastStep(entry));
    if (extent === "first" || !diff.after) return [recorded];

    const outside: FileDiff = { before: diff.after, after: diff.after, by: "outside", isMoved: false };
    if (!draft().exists) {
      return [recorded, this.#withDrafts({ ...outside, after: undefined }, this.#afterLastStep(entry), draft())];
    }
    const withoutAgent = draft();
    const merge = await rewind(withoutAgent, own, { isSelected: () => true, merge: true });
    if (merge.merged && !merge.overlap) {
      return [this.#withDrafts(diff, withoutAgent, draft()), this.#withDrafts(outside, first, withoutAgent)];
    }
    return merge.overlap || !withoutAgent.isRewritten && this.#afterLastStep(entry).isRewritten
      ? [recorded, this.#withDrafts(outside, this.#afterLastStep(entry), draft())]
      : [recorded];
  }

  /** The file as the last step that is shown left it. */
  #afterLastStep(entry: Entry): Draft {
    const draft = this.#present.draft(entry);
    rewindAll(draft, entry.events.filter(({ index }) => index >= this.#end));
    const last = entry.events.findLast((event) => event.index < this.#end && changesBytes(event))?.step;
    if (last?.op === "write" && !draft.holds(last.after)) draft.replace(last.after);
    if (last?.op === "unlink") draft.replace(undefined);
    if (last?.op === "append" && draft.holdsAt(last.length, last.tail)) draft.replaceEnd(last.length + last.tail.size);
    return draft;
  }

  #withDrafts(diff: FileDiff, before: Draft, after: Draft): FileDiff {
    const sides = [diff.before && before, diff.after && after].filter((draft) => draft !== undefined);
    if (sides.some((draft) => !draft.exists)) return { ...diff, missing: "no longer kept" };
    const isLong = sides.some((draft) => draft.size > LIMITS.editedFile.value);
    const offset = isLong && sides.length === 2 ? Math.min(before.kept, after.kept) : 0;
    if (sides.some((draft) => draft.size - offset > LIMITS.editedFile.value)) return { ...diff, missing: "too large" };
    const load = (version: Version | undefined, draft: Draft): Version | undefined => {
      if (!version) return undefined;
      this.#loaded += draft.size - offset;
      if (this.#loaded <= LIMITS.historyDiff.value) return { ...version, bytes: draft.read(offset, draft.size) };
      throw new ToolError(
        "TOO_LARGE",
        `The diff covers over ${LIMITS.historyDiff.text} of files.`,
        "Ask for one folder at a time.",
      );
    };
    return { ...diff, before: load(diff.before, before), after: load(diff.after, after), offset: offset || undefined };
  }

  #differs({ before, after, isMoved, missing }: FileDiff): boolean {
    if (!before || !after || isMoved || missing || before.mode !== after.mode) return true;
    if (this.options.everyFile && before.real !== after.real) return true;
    return !!before.bytes && !!after.bytes && Buffer.compare(before.bytes, after.bytes) !== 0;
  }
}
