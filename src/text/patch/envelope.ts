// The dialect between `*** Begin Patch` and `*** End Patch`.
import { endOfHeaders, readHunk, withoutTrailingEmpty } from "./hunk.ts";
import { badLine, type FilePatch, patchFailed } from "./model.ts";

const DIRECTIVE = /^\*\*\* (Begin Patch|End Patch|End of File|(?:Add|Delete|Update) File:|Move to:)(.*)$/s;
const ACTIONS: Record<string, FilePatch["action"]> = {
  "Add File:": "create",
  "Delete File:": "delete",
  "Update File:": "update",
};
const SHAPE = "Start each file with *** Add File:, *** Update File: or *** Delete File:, and its path.";

export function isDirective(line: string): boolean {
  return DIRECTIVE.test(line);
}

function indentOf(line: string): string {
  return line.slice(0, line.length - line.trimStart().length);
}

/**
 * The lines, with no indent or closing `***` on the markers. An indented marker could be a line of context, so it counts
 * only if it is the first or last marker, or is indented as the first file's header is.
 */
function withPlainMarkers(sent: readonly string[]): string[] {
  const markers = sent.flatMap((line, at) => isDirective(line.trimStart()) ? [at] : []);
  const [first, last] = [markers[0], markers.at(-1)!];
  const margin = indentOf(sent[first]);
  const isAllIndented = sent.slice(first, last).every((line) => line.startsWith(margin) || line.trim() === "");
  const lines = sent.map((line) => isAllIndented && line.startsWith(margin) ? line.slice(margin.length) : line);
  const headerIndent = indentOf(lines[markers.find((at) => lines[at].includes(" File:")) ?? first]);
  for (const at of markers) {
    const closes = at === last && lines[at].includes("End Patch");
    if (at !== first && !closes && !["", headerIndent].includes(indentOf(lines[at]))) continue;
    lines[at] = lines[at].trim().replace(/\s\*\*\*$/, "");
  }
  return lines;
}

/** `sent` must hold a marker. */
export function parseEnvelope(sent: readonly string[]): FilePatch[] {
  const lines = withPlainMarkers(sent);
  const files: FilePatch[] = [];
  let file: FilePatch | undefined;
  let isOpen = false;
  for (let at = 0; at < lines.length;) {
    const [, directive, rest] = DIRECTIVE.exec(lines[at]) ?? [];
    const name = rest?.trim();
    if (!directive && file && file.action !== "delete" && !/^```+\s*$/.test(isOpen ? "" : lines[at])) {
      at = readChunk(lines, at, file);
      continue;
    }
    if (directive === "Begin Patch" || directive === "End Patch") {
      [isOpen, file] = [directive === "Begin Patch", undefined];
    } else if (directive in ACTIONS && name) {
      const action = ACTIONS[directive];
      files.push(file = { action, names: [name], hunks: [], unquoted: action === "delete", commit: files.length });
    } else if (directive === "Move to:" && name && file?.action === "update") {
      Object.assign(file, { action: "rename", to: name });
    } else if (directive || (isOpen ? lines[at].trim() : /^(@@|\+|-\S|diff )/.test(lines[at]))) {
      throw badLine(lines, at, "belongs to no file's changes", SHAPE);
    }
    at++;
  }
  if (!isOpen) return files;
  throw patchFailed("The patch has no *** End Patch, so it may be cut short.", "Send it whole, with that last line.");
}

/** Returns the index after the chunk. */
function readChunk(lines: readonly string[], start: number, file: FilePatch): number {
  const bodyStart = endOfHeaders(lines, start);
  let end = bodyStart;
  while (end < lines.length && !lines[end].startsWith("@@") && !isDirective(lines[end])) end++;
  const isPinned = lines[end]?.trimEnd() === "*** End of File";
  const body = lines.slice(bodyStart, end);
  const hunk = readHunk(lines.slice(start, bodyStart), isPinned ? body : withoutTrailingEmpty(body));
  const isUnplaced = hunk.anchors.length === 0 && hunk.stated === undefined;
  hunk.atEnd ||= isPinned || (isUnplaced && hunk.lines.every(({ mark }) => mark === "+"));
  if (hunk.lines.length > 0) file.hunks.push(hunk);
  return isPinned ? end + 1 : end;
}
