// A patch, laid out for a person.
import { Buffer } from "node:buffer";
import { counted, namedList } from "../../base/wording.ts";
import type { Diff, Patch } from "../../history/mod.ts";
import { harmlessLine, paint } from "../terminal.ts";
import type { Speller } from "./advice.ts";
import { diffLine } from "./views.ts";

const LONGEST_BAR = 30;
const NOTHING = "No file differs.";

export function patchLines({ files }: Patch): string[] {
  if (files.length === 0) return [NOTHING];
  return files.flatMap(({ bytes, added }) => {
    const lines = Buffer.from(bytes).toString().replace(/\r?\n$/, "").split(/\r?\n/);
    const start = lines.findIndex((line) => /^(@@|GIT binary patch)/.test(line));
    const header = lines.slice(0, start < 0 ? undefined : start).map((line) => paint("bold", harmlessLine(line)));
    return [...header, ...start < 0 ? [] : added === undefined ? ["(binary)"] : lines.slice(start).map(diffLine)];
  });
}

export function statLines({ files }: Patch): string[] {
  if (files.length === 0) return [NOTHING];
  const rows = files.map(({ path, from, action, added, removed = 0 }) => {
    const name = from ? `${from} → ${path}` : action === "edited" ? path : `${path} (${action})`;
    return { name: harmlessLine(name), isBinary: added === undefined, added: added ?? 0, removed };
  });
  const width = rows.reduce((widest, { name }) => Math.max(widest, name.length), 0);
  const most = rows.reduce((largest, { added, removed }) => Math.max(largest, added + removed), 0);
  const bar = (mark: string, count: number): string =>
    mark.repeat(Math.ceil(count * Math.min(1, LONGEST_BAR / (most || 1))));
  const lines = rows.map(({ name, isBinary, added, removed }) => {
    const bars = paint("green", bar("+", added)) + paint("red", bar("-", removed));
    const size = isBinary ? "binary" : `${String(added + removed).padStart(String(most).length)} ${bars}`;
    return `${name.padEnd(width)} | ${size}`.trimEnd();
  });
  const sum = (side: "added" | "removed"): number => rows.reduce((total, row) => total + row[side], 0);
  return [...lines, `${counted(rows.length, "file")} changed, +${sum("added")} -${sum("removed")}`];
}

export function patchAdvice(patch: Patch & Omit<Diff, "files">, spell: Speller): string[] {
  const { first, changeCount, omitted, outside, isIncomplete } = patch;
  return [
    ...changeCount === 0 ? [`No changes are recorded in that span. To list them all: ${spell("log")}`] : [],
    ...changeCount > 1 ? [`This sums up ${changeCount} changes, from ${first} on.`] : [],
    ...isIncomplete ? ["Some changes in the span are missing: they were pruned, or cannot be seen from here."] : [],
    ...namedList("Left out", omitted.map(({ path, reason }) => `${path} (${reason})`)),
    ...namedList("Changed outside too", outside),
  ];
}
