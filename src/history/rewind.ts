// Takes the steps that changed one file's bytes back out of it, newest first.
import { Buffer } from "node:buffer";
import { isDeepStrictEqual } from "node:util";
import { LIMITS } from "../base/limits.ts";
import { isStreamed } from "../journal/plan/streamed.ts";
import type { Content, StepOf } from "../journal/steps/steps.ts";
import type { Change } from "../journal/store/changes.ts";
import { mergeVersions } from "../text/diff/merge.ts";
import { sha256 } from "../text/hash.ts";
import { compute } from "../threads/compute.ts";
import type { Draft } from "./draft.ts";
import type { StepEvent } from "./span.ts";

export interface RewindOptions {
  /** The other events stay in the file. */
  isSelected(event: StepEvent): boolean;
  /** Where the file is not as a step left it, take out just that step's lines. Otherwise it is an overlap. */
  merge: boolean;
}

/** Something that happened to the file after a selected step, and that taking the step back destroys. */
export interface Overlap {
  /** Absent for an edit made outside. */
  by?: Change;
  /** The file was not there at all. */
  wasDeleted: boolean;
}

export interface Rewound {
  /** The newest overlap. The draft is rewound all the same. */
  overlap?: Overlap;
  /** Lines from another change or from outside were kept. */
  merged: boolean;
}

/** A step that replaced the whole file, or several in a row. Undefined stands for no file. */
interface Rewrite {
  op: "rewrite";
  before?: Content;
  after?: Content;
}

interface Edit {
  event: StepEvent;
  step: Rewrite | StepOf<"append" | "truncate">;
}

export function changesBytes({ step }: StepEvent): boolean {
  return ["write", "unlink", "append", "truncate"].includes(step.op);
}

/** Takes back all of one file's `events`, which come oldest first. Any overlap is with an outside edit. */
export function rewindAll(draft: Draft, events: readonly StepEvent[]): Overlap | undefined {
  let overlap: Overlap | undefined;
  for (const { step } of joinRewrites(sinceLastReturn(editsOf(events)), () => true).toReversed()) {
    if (takeBackExactly(draft, step)) continue;
    overlap ??= { wasDeleted: !draft.exists };
    takeBackAnyway(draft, step);
  }
  return overlap;
}

/** Takes back the selected ones among one file's `events`, which come oldest first. */
export async function rewind(
  draft: Draft,
  events: readonly StepEvent[],
  { isSelected, merge }: RewindOptions,
): Promise<Rewound> {
  const edits = editsOf(events);
  const result: Rewound = { merged: false };
  /** The edits that stay, newest first. */
  const later: Edit[] = [];
  for (const edit of joinRewrites(merge ? edits : sinceLastReturn(edits), isSelected).toReversed()) {
    const { step } = edit;
    if (!isSelected(edit.event)) later.push(edit);
    else if (takeBackExactly(draft, step)) continue;
    else if (merge && await takeBackLines(draft, step, later)) result.merged = true;
    else {
      result.overlap ??= { by: await conflictingChange(draft, step, later), wasDeleted: !draft.exists };
      takeBackAnyway(draft, step);
    }
  }
  return result;
}

function editsOf(events: readonly StepEvent[]): Edit[] {
  return events.filter(changesBytes).map(editOf).filter((edit, at, all) => !repeats(edit, all[at - 1]));
}

function editOf(event: StepEvent): Edit {
  const { step } = event;
  if (step.op === "write") return { event, step: { op: "rewrite", before: step.before, after: step.after } };
  if (step.op === "unlink") return { event, step: { op: "rewrite", before: step.before } };
  return { event, step: step as StepOf<"append" | "truncate"> };
}

/** One change may write the same bytes through two hard links to one file. */
function repeats({ event, step }: Edit, earlier: Edit | undefined): boolean {
  return event.change === earlier?.event.change && step.op === "rewrite" && isDeepStrictEqual(step, earlier.step);
}

/** Once a file is back at its first bytes, whatever happened before is no longer in it. */
function sinceLastReturn(edits: Edit[]): Edit[] {
  const first = edits[0]?.step;
  if (first?.op !== "rewrite") return edits;
  const last = edits.findLastIndex(({ step }) => step.op === "rewrite" && step.after?.hash === first.before?.hash);
  if (last < 0) return edits;
  return [{ event: edits[last].event, step: { ...first, after: first.before } }, ...edits.slice(last + 1)];
}

/** Selected rewrites with nothing between them count as one. */
function joinRewrites(edits: Edit[], isSelected: RewindOptions["isSelected"]): Edit[] {
  const joined: Edit[] = [];
  for (const { event, step } of edits) {
    const last = joined.at(-1);
    const bothSelected = last && isSelected(last.event) && isSelected(event);
    if (bothSelected && last.step.op === "rewrite" && step.op === "rewrite") {
      if (last.step.after?.hash === step.before?.hash) {
        last.step = { ...last.step, after: step.after };
        continue;
      }
    }
    joined.push({ event, step });
  }
  return joined;
}

/** False unless the draft is as the step left it, or as it found it. */
function takeBackExactly(draft: Draft, step: Edit["step"]): boolean {
  if (step.op === "rewrite") {
    if (!draft.holds(step.after)) return draft.holds(step.before);
    if (step.before?.hash !== step.after?.hash) draft.replace(step.before);
    return true;
  }
  if (!draft.exists) return false;
  const hasTail = draft.size === step.length + step.tail.size && draft.holdsAt(step.length, step.tail);
  const lacksTail = draft.size === step.length;
  if (step.op === "append" && hasTail) draft.replaceEnd(step.length);
  if (step.op === "truncate" && lacksTail) draft.replaceEnd(step.length, draft.saved.read(step.tail));
  return hasTail || lacksTail;
}

async function takeBackLines(draft: Draft, step: Edit["step"], later: Edit[]): Promise<boolean> {
  if (step.op === "rewrite" && step.before?.hash === step.after?.hash) return true;
  if (!draft.exists) return false;
  if (step.op === "append" && cutOutTail(draft, step)) return true;
  const merged = draft.fitsInMemory && await mergerOf(draft, step, later)?.(draft.bytes());
  if (merged) draft.replace(merged);
  return Boolean(merged);
}

/** Looks for the appended bytes where they were put, at the end of the file, and then anywhere if they occur once. */
function cutOutTail(draft: Draft, { length, tail }: StepOf<"append">): boolean {
  const start = [length, draft.size - tail.size].find((at) => draft.holdsAt(at, tail)) ?? onlyPlaceOf(tail, draft);
  if (start === undefined || draft.size - start - tail.size > LIMITS.editedFile.value) return false;
  const rest = draft.read(start + tail.size, draft.size);
  if (rest.length > 0 && draft.fitsInMemory) draft.replace(Buffer.concat([draft.bytes().subarray(0, start), rest]));
  else draft.replaceEnd(start, rest);
  return true;
}

function onlyPlaceOf(part: Content, draft: Draft): number | undefined {
  const wanted = draft.fitsInMemory ? draft.saved.readIfKept(part) : undefined;
  if (!wanted) return undefined;
  const whole = Buffer.from(draft.bytes());
  const at = whole.indexOf(wanted);
  return at > 0 && whole[at - 1] === 10 && wanted.at(-1) === 10 && at === whole.lastIndexOf(wanted) ? at : undefined;
}

/** A function that takes the step's lines out of a later version. Undefined if the step's two versions are not known. */
function mergerOf(
  { saved, job }: Draft,
  step: Edit["step"],
  later: Edit[],
): ((version: Uint8Array) => Promise<Uint8Array | undefined>) | undefined {
  if (step.op === "rewrite") {
    if (!step.before || !step.after || isStreamed(step.before)) return undefined;
    const [before, after] = [saved.read(step.before), saved.read(step.after)];
    return (version) => compute(job, mergeVersions, [after, before, version]);
  }
  // An append or a cut records only a length, so the bytes come from the next rewrite's old version.
  const next = later.findLast((edit) => edit.step.op === "rewrite")?.step as Rewrite | undefined;
  if (!next?.before || next.before.size < step.length || isStreamed(next.before)) return undefined;
  const found = saved.read(next.before);
  const short = found.subarray(0, step.length);
  if (step.op === "truncate") {
    return (version) => compute(job, mergeVersions, [short, Buffer.concat([short, saved.read(step.tail)]), version]);
  }
  const long = found.subarray(0, step.length + step.tail.size);
  return sha256(long.subarray(step.length)) === step.tail.hash
    ? (version) => compute(job, mergeVersions, [long, short, version])
    : undefined;
}

/** The later change after which the step could no longer be taken back. Undefined if an outside edit did that. */
async function conflictingChange(draft: Draft, step: Edit["step"], later: Edit[]): Promise<Change | undefined> {
  const merger = later.length > 0 ? mergerOf(draft, step, later) : undefined;
  const allows = async (version: Content | undefined): Promise<boolean> =>
    (step.op === "rewrite" && version?.hash === step.after?.hash) ||
    (version !== undefined && !isStreamed(version) && await merger?.(draft.saved.read(version)) !== undefined);
  for (const { event, step: other } of later) {
    if (other.op === "rewrite" && await allows(other.before)) {
      if (!await allows(other.after)) return event.change;
      break;
    }
  }
  const newest = later[0];
  if (!newest || newest.step.op === "rewrite") return undefined;
  const sizeAfter = newest.step.length + (newest.step.op === "append" ? newest.step.tail.size : 0);
  return draft.size === sizeAfter ? newest.event.change : undefined;
}

function takeBackAnyway(draft: Draft, step: Edit["step"]): void {
  if (step.op === "rewrite") return draft.replace(step.before);
  if (!draft.exists) return;
  if (step.op === "truncate") return draft.replaceEnd(draft.size, draft.saved.read(step.tail));
  if (draft.size - step.length <= Math.max(step.tail.size, LIMITS.editedFile.value)) draft.replaceEnd(step.length);
}
