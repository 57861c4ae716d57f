// The history service's values, laid out for a person.
import { andMore, counted, namedList, timestamp } from "../../base/wording.ts";
import type {
  ChangeDetails,
  ChangeSummary,
  CheckpointSummary,
  Interruptions,
  Timeline,
  TrashItem,
} from "../../history/mod.ts";
import { describeRecord, type FileRecord } from "../../toolkit/report/file_record.ts";
import type { WayBackFields } from "../../tools/backup/go_back.ts";
import { harmlessLine, paint, type Style } from "../terminal.ts";
import type { Speller } from "./advice.ts";

/** `body` is ready for the terminal. `advice` is plain text on what to do next. */
export interface Page {
  body: string[];
  advice: string[];
}

/** The result of `backup info`. */
export interface Shown {
  files: FileRecord[];
  diff: string;
  truncated?: boolean;
  hidden_count?: number;
}

/** The result of an undo, redo, revert or restore. A change to one file has that file's record at its top level. */
export interface Undone extends WayBackFields, Partial<FileRecord> {
  status: string;
  backup_id?: string;
  files?: FileRecord[];
  note?: string;
  verification_context?: string;
  hidden_count?: number;
}

const ELSEWHERE = "If the server runs with --backup-dir, give the same one here. --root DIR looks at another folder.";
const DIFF_STYLES: Record<string, Style | undefined> = { "+": "green", "-": "red", "@": "cyan", "\\": "dim" };
const RECOVERIES_SHOWN = 3;

export function logView(timeline: Timeline, { spell, isFiltered }: { spell: Speller; isFiltered: boolean }): Page {
  const { changes, older, isEstimate, hidden, firstCheckpoints } = timeline;
  const hiding = hidden > 0
    ? [`A rule hides ${counted(hidden, "change")}. To see all, give the server's rule flags.`]
    : [];
  const rows = table(changes.map(changeCells));
  const body = [
    ...changes.flatMap(({ checkpoints = [] }, at) => [...checkpoints.map(checkpointLine), rows[at]]),
    ...firstCheckpoints.map(checkpointLine),
  ];
  if (changes.length === 0) {
    const none = isFiltered ? "No changes are recorded here since then." : "No changes are recorded here.";
    return { body: [...body, none], advice: hidden > 0 || isFiltered ? hiding : [ELSEWHERE] };
  }
  const next = [`To see a change: ${spell("show", "ID")}`, `To take one back: ${spell("revert", "ID")}`];
  return { body, advice: [...olderLines(older, isEstimate), ...hiding, ...next] };
}

function changeCells(change: ChangeSummary): string[] {
  const { id, time, client = "", operation, target, linesAdded, linesRemoved, paths, fileCount, takenBackBy } = change;
  return [
    id,
    localTime(time),
    client,
    target ? `${operation.endsWith("redo") ? "redo" : "undo"} of ${target}` : operation.replace(/^backup /, ""),
    linesAdded || linesRemoved ? `+${linesAdded} -${linesRemoved}` : "",
    andMore(paths, fileCount) + (takenBackBy ? ` (taken back by ${takenBackBy})` : ""),
  ];
}

function checkpointLine({ name, time }: CheckpointSummary): string {
  return paint("cyan", harmlessLine(`-- checkpoint "${name}", ${localTime(time)} --`));
}

export function trashView(items: TrashItem[], older: number, spell: Speller): Page {
  if (items.length === 0) return { body: ["The trash holds nothing from here."], advice: [ELSEWHERE] };
  const rows = items.map(({ id, time, kind, size, path }) => {
    const what = size !== undefined ? `${size} B` : kind === "dir" ? "folder" : kind ?? "";
    return [id, localTime(time), what, kind === "dir" ? `${path}/` : path];
  });
  return { body: table(rows), advice: [...olderLines(older), `To bring one back: ${spell("undo", "ID")}`] };
}

export function changeView(
  change: ChangeDetails,
  { files, diff, truncated, hidden_count }: Shown,
  spell: Speller,
): Page {
  const { id, takenBackBy, canBeTakenBack } = change;
  const ways = takenBackBy
    ? [`${takenBackBy} took this change back. To have it again: ${spell("revert", takenBackBy)}`]
    : canBeTakenBack
    ? [
      `To take back just this change: ${spell("revert", id)}`,
      `To put its files back as they were before it: ${spell("undo", id)}`,
    ]
    : ["This change cannot be taken back: what it deleted is no longer in the trash."];
  return {
    body: [...table([changeCells(change).slice(0, -1)]), ...fileLines(files, hidden_count), ...diffLines(diff)],
    advice: [...truncated ? [`This is cut short. To see all of it: ${spell("show", id, "--patch")}`] : [], ...ways],
  };
}

export function undoView(result: Undone, spell: Speller): Page {
  const { status, backup_id, note, hidden_count, verification_context } = result;
  const files = result.files ?? (result.action ? [result as FileRecord] : []);
  if (files.length === 0) return { body: [harmlessLine(note ?? "Nothing needed changing.")], advice: [] };
  const [verb, pastTense] = headingsOf(result);
  return {
    body: [
      paint(
        "bold",
        harmlessLine(status === "simulated" ? `Dry run, nothing changed. It would ${verb}:` : `${pastTense}:`),
      ),
      ...fileLines(files, hidden_count),
      ...diffLines(verification_context),
      ...warnings(note ? [note] : []),
    ],
    advice: backup_id ? [`To take this back: ${result.undid ? spell("redo") : spell("revert", backup_id)}`] : [],
  };
}

/** What would be done, and what was. */
function headingsOf({ undid, redid, reverted, name }: Undone): [string, string] {
  if (undid) return [`undo ${undid}`, `Undid ${undid}`];
  if (redid) return [`redo ${redid}`, `Redid ${redid}`];
  const what = reverted?.join(", ") ?? (name && `every change since "${name}"`);
  return what ? [`revert ${what}`, `Reverted ${what}`] : ["restore", "Restored"];
}

export function interruptionLines({ unfinished, recoveries }: Interruptions): string[] {
  return [
    ...unfinished.map(({ time, operation, path }) =>
      `Unfinished: ${operation}${path && path !== "." ? ` in ${path}` : ""}, begun ${localTime(time)}. ` +
      "Unless it is still running, the next change here rolls it back."
    ),
    ...recoveries.slice(0, RECOVERIES_SHOWN).flatMap(({ time, operation, putBack, left, failed }) => [
      `An interrupted ${operation} was rolled back (${localTime(time)}).`,
      ...namedList("  Put back", putBack),
      ...namedList("  Left as someone else changed them", left),
      ...namedList("  Could not be put back yet", failed),
    ]),
  ];
}

export function interruptionFields({ unfinished, recoveries }: Interruptions): object {
  return {
    unfinished: unfinished.map((change) => ({ ...change, time: timestamp(change.time) })),
    recoveries: recoveries.map(({ time, putBack, ...rest }) => ({ time: timestamp(time), put_back: putBack, ...rest })),
  };
}

/** Lines that must not be missed, set apart from what is above them. */
export function warnings(lines: string[]): string[] {
  return lines.length === 0 ? [] : ["", ...lines.map((line) => paint("yellow", harmlessLine(line)))];
}

function olderLines(count: number, isEstimate = false): string[] {
  return count > 0 ? [`${isEstimate ? "About " : ""}${count} older not shown: raise --limit.`] : [];
}

/** The first column is an id, the last is left unpadded, and an empty one is left out. */
function table(rows: string[][]): string[] {
  const widths = rows[0]?.map((_, column) => rows.reduce((most, row) => Math.max(most, row[column].length), 0));
  return rows.map((row) => {
    const padded = row.map((cell, at) => harmlessLine(at < row.length - 1 ? cell.padEnd(widths[at]) : cell));
    const [id, ...cells] = padded.filter((_, at) => widths[at] > 0);
    return [paint("yellow", id), ...cells].join("  ");
  });
}

function fileLines(files: FileRecord[], hidden?: number): string[] {
  const lines = files.map((file) => describeRecord({ ...file, content_hash: undefined, sd_id: undefined }));
  const described = lines.map((line, at) => files[at].sd_id ? `${line} as ${files[at].sd_id}` : line);
  return [...described, ...hidden ? [`and ${hidden} more`] : []].map((line) => `  ${harmlessLine(line)}`);
}

function diffLines(diff?: string): string[] {
  return diff ? ["", ...diff.replace(/\r?\n$/, "").split(/\r?\n/).map(diffLine)] : [];
}

export function diffLine(line: string): string {
  const style = DIFF_STYLES[line[0]];
  return style ? paint(style, harmlessLine(line)) : harmlessLine(line);
}

function localTime(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace("T", " ");
}
