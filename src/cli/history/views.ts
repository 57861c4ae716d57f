// The backup tool's results, laid out for a person.
import { andMore } from "../../text/named_list.ts";
import type { ChangeSummary } from "../../tools/backup/list.ts";
import type { TrashRecord } from "../../tools/backup/trash.ts";
import { describeRecord, type FileRecord } from "../../tools/report/file_record.ts";
import { harmlessLine, paint, type Style } from "../terminal.ts";
import type { Speller } from "./hints.ts";

/** `body` is ready for the terminal. `advice` is plain text on what to do next. */
interface Page {
  body: string[];
  advice: string[];
}

export type View<Data> = (data: Data, spell: Speller) => Page;

interface Paged {
  hidden_count?: number;
}

interface Shown extends Paged {
  backup_id: string;
  time: string;
  operation: string;
  files: FileRecord[];
  diff: string;
  truncated?: boolean;
}

/** A change to one file has that file's record at its top level. */
interface Undone extends Paged, Partial<FileRecord> {
  status: string;
  backup_id?: string;
  undid?: string;
  files?: FileRecord[];
  note?: string;
  verification_context?: string;
}

const ELSEWHERE = "If the server runs with --backup-dir, give the same one here. --root DIR looks at another folder.";
const DIFF_STYLES: Record<string, Style | undefined> = { "+": "green", "-": "red", "@": "cyan", "\\": "dim" };

export function logView({ changes, hidden_count }: Paged & { changes: ChangeSummary[] }, spell: Speller): Page {
  if (changes.length === 0) return { body: ["No changes are recorded here."], advice: [ELSEWHERE] };
  const rows = changes.map(({ backup_id, time, operation, target, paths, file_count, undone }) => {
    const what = target ? `${operation} of ${target}` : operation;
    return [backup_id, localTime(time), what, `${andMore(paths, file_count)}${undone ? " (undone)" : ""}`];
  });
  return { body: table(rows), advice: [...older(hidden_count), `To see a change: ${spell("show ID")}`] };
}

export function trashView({ trash, hidden_count }: Paged & { trash: TrashRecord[] }, spell: Speller): Page {
  if (trash.length === 0) return { body: ["The trash holds nothing from here."], advice: [ELSEWHERE] };
  const rows = trash.map(({ sd_id, time, type, size, path }) => {
    const what = size !== undefined ? `${size} B` : type === "dir" ? "folder" : type ?? "";
    return [sd_id, localTime(time), what, type === "dir" ? `${path}/` : path];
  });
  return { body: table(rows), advice: [...older(hidden_count), `To bring one back: ${spell("undo ID")}`] };
}

export function changeView(change: Shown, spell: Speller): Page {
  const { backup_id, time, operation, files, diff, truncated, hidden_count } = change;
  return {
    body: [...table([[backup_id, localTime(time), operation]]), ...fileLines(files, hidden_count), ...diffLines(diff)],
    advice: [
      ...truncated ? [`This is cut short. To see one file: ${spell(`show ${backup_id} PATH`)}`] : [],
      `To put these files back as they were before: ${spell(`undo ${backup_id}`)}`,
    ],
  };
}

export function undoView(result: Undone, spell: Speller): Page {
  const { status, backup_id, undid, note, hidden_count, verification_context } = result;
  const files = result.files ?? (result.action ? [result as FileRecord] : []);
  if (files.length === 0) return { body: [harmlessLine(note ?? "Nothing needed changing.")], advice: [] };
  const heading = status === "simulated"
    ? `Dry run, nothing changed. It would ${undid ? `undo ${undid}` : "restore"}:`
    : `${undid ? `Undid ${undid}` : "Restored"}:`;
  return {
    body: [
      paint("bold", heading),
      ...fileLines(files, hidden_count),
      ...note ? [harmlessLine(note)] : [],
      ...diffLines(verification_context),
    ],
    advice: backup_id ? [`To take this back: ${spell(`undo ${backup_id}`)}`] : [],
  };
}

function older(count?: number): string[] {
  return count ? [`${count} older not shown: raise --limit.`] : [];
}

/** The first column is an id, and the last is left unpadded. */
function table(rows: string[][]): string[] {
  const widths = rows[0].map((_, column) => rows.reduce((most, row) => Math.max(most, row[column].length), 0));
  return rows.map((row) => {
    const [id, ...cells] = row.map((cell, at) => harmlessLine(at < row.length - 1 ? cell.padEnd(widths[at]) : cell));
    return [paint("yellow", id), ...cells].join("  ");
  });
}

function fileLines(files: FileRecord[], hidden?: number): string[] {
  const lines = files.map((file) => describeRecord({ ...file, content_hash: undefined, sd_id: undefined }));
  const described = lines.map((line, at) => files[at].sd_id ? `${line} as ${files[at].sd_id}` : line);
  return [...described, ...hidden ? [`and ${hidden} more`] : []].map((line) => `  ${harmlessLine(line)}`);
}

function diffLines(diff?: string): string[] {
  if (!diff) return [];
  return ["", ...diff.replace(/\r?\n$/, "").split(/\r?\n/)].map((line) => {
    const style = DIFF_STYLES[line[0]];
    return style ? paint(style, harmlessLine(line)) : harmlessLine(line);
  });
}

function localTime(timestamp: string): string {
  const time = new Date(timestamp);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace("T", " ");
}
