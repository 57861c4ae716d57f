// Edits a Word file. Its paragraphs are joined into one text, a line each, which is matched as any file's text is.
import { diffArrays } from "diff";
import { ToolError } from "../../../base/errors.ts";
import { type EditRequest, findInView } from "../../../text/edit/edit_request.ts";
import type { OfficePackage } from "../office_package.ts";
import { applySplices, type Splice } from "../writing/markup.ts";
import { attribute, child, children, parseXml } from "../xml.ts";
import type { PartChanges } from "./part_changes.ts";
import { unsafe } from "./refusal.ts";
import { type Paragraph, paragraphsOf } from "./word_paragraphs.ts";
import { removeParagraph, rewriteParagraph } from "./word_splices.ts";

const OTHER_PARTS = ["footnotes", "endnotes", "header", "footer", "comments"];
const MATCH_HINT = "Give a paragraph's own words, without what read_file adds: #, list numbers, | and marks in " +
  "brackets. Deleted text cannot be edited.";
const ONE_AT_A_TIME = "Edit one paragraph at a time.";

interface Line extends Paragraph {
  part: string;
  /** Its offset in the joined text. */
  start: number;
  edits: Splice[];
  isRemoved: boolean;
}

export function editWord(zip: OfficePackage, request: EditRequest): PartChanges {
  const main = zip.mainPart;
  const names = [main, ...OTHER_PARTS.flatMap((type) => zip.related(main, type))];
  const sources = new Map(names.map((name) => [name, zip.text(name)]));
  const lines: Line[] = [];
  let text = "";
  for (const [part, xml] of sources) {
    for (const paragraph of paragraphsOf(parseXml(xml))) {
      lines.push({ ...paragraph, part, start: text.length, edits: [], isRemoved: false });
      text += `${paragraph.text}\n`;
    }
  }
  const { edits, count } = match(text, request);
  let first = 0;
  for (const edit of edits) {
    while (lines[first + 1]?.start <= edit.start) first++;
    let last = first;
    while (lines[last + 1]?.start < edit.end) last++;
    assign(lines.slice(first, last + 1), { ...edit, text: edit.text.replace(/\r\n?/g, "\n") });
  }
  requireLastParagraphs(lines);

  const parts = new Map<string, string>();
  const changed = lines.filter(({ edits, isRemoved }) => edits.length > 0 || isRemoved);
  for (const [part, inPart] of Map.groupBy(changed, ({ part }) => part)) {
    const xml = sources.get(part)!;
    const edited = applySplices(xml, inPart.flatMap((line) => splicesFor(xml, line)));
    if (edited !== xml) parts.set(part, edited);
  }
  return {
    parts,
    count,
    notes: tracksChanges(zip) ? ["The document tracks changes, but this edit is not tracked."] : [],
  };
}

function match(text: string, request: EditRequest): ReturnType<typeof findInView> {
  try {
    return findInView(text, request);
  } catch (error) {
    if (!(error instanceof ToolError) || error.code !== "NO_MATCH") throw error;
    throw new ToolError("NO_MATCH", error.message, MATCH_HINT, error.details);
  }
}

/** Gives an edit to the paragraphs that it touches. */
function assign(touched: Line[], edit: Splice): void {
  const [first] = touched;
  const local = { ...edit, start: edit.start - first.start, end: edit.end - first.start };
  if (first.isRemoved) throw unsafe("two edits meet in one paragraph", ONE_AT_A_TIME);
  if (local.end <= first.text.length && first.edits.every(({ end }) => end <= local.start)) {
    first.edits.push(local);
    return;
  }
  if (first.edits.length > 0) throw unsafe("two edits meet in one paragraph", ONE_AT_A_TIME);
  if (touched.some(({ parent, text }) => parent !== first.parent || text.includes("\n"))) {
    throw unsafe("the text spans paragraphs that have line breaks, or are in different cells or parts", ONE_AT_A_TIME);
  }
  const before = touched.map(({ text }) => text);
  const after = applySplices(`${before.join("\n")}\n`, [local]);
  const texts = pairLines(before, after === "" ? [] : after.replace(/\n$/, "").split("\n"));
  for (const [at, line] of touched.entries()) {
    const text = texts[at];
    if (text === undefined && (line.start < edit.start || line.start + line.text.length > edit.end)) {
      throw unsafe("it would join two paragraphs", "Put both whole paragraphs in old_text.");
    }
    line.isRemoved = text === undefined;
    if (text !== undefined && text !== line.text) line.edits.push({ start: 0, end: line.text.length, text });
  }
}

/** The new text of each old line: undefined if it is removed, and several lines if some are added beside it. */
function pairLines(before: string[], after: string[]): (string | undefined)[] {
  const paired: string[][] = [];
  let replaced: string[][] = [];
  const leading: string[] = [];
  for (const { value, added, removed } of diffArrays(before, after)) {
    if (!added) {
      const slots = value.map((line) => removed ? [] : [...leading.splice(0), line]);
      paired.push(...slots);
      replaced = removed ? slots : [];
      continue;
    }
    for (const line of value) (replaced.shift() ?? paired.findLast(({ length }) => length > 0) ?? leading).push(line);
  }
  return paired.map((lines) => lines.length > 0 ? lines.join("\n") : undefined);
}

/** A cell, a note or the like must end in a paragraph, so one that would leave it without is only emptied. */
function requireLastParagraphs(lines: readonly Line[]): void {
  const removed = new Set(lines.filter(({ isRemoved }) => isRemoved).map(({ node }) => node));
  for (const [parent, gone] of Map.groupBy(lines.filter(({ node }) => removed.has(node)), ({ parent }) => parent)) {
    const last = children(parent).findLast((node) => ["p", "tbl"].includes(node.name) && !removed.has(node));
    const kept = gone.at(-1)!;
    if (last?.name === "p") continue;
    kept.isRemoved = false;
    kept.edits = [{ start: 0, end: kept.text.length, text: "" }];
  }
}

function splicesFor(xml: string, line: Line): Splice[] {
  if (line.twin === "unmatched") throw unsafe("the text box is stored twice, and its copies differ");
  return [line, line.twin ?? []].flat().flatMap((paragraph) =>
    line.isRemoved ? [removeParagraph(xml, paragraph)] : rewriteParagraph(xml, paragraph, line.edits)
  );
}

function tracksChanges(zip: OfficePackage): boolean {
  return zip.related(zip.mainPart, "settings").some((part) => {
    const setting = child(zip.xml(part), "trackRevisions");
    return setting && !["0", "false"].includes(attribute(setting, "val") ?? "");
  });
}
