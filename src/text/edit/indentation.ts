/** Gives lines that a caller wrote the indentation that the file has. */
export type Reindent = (lines: readonly string[]) => string[];

/** The tab widths to try, likeliest first. */
const TAB_WIDTHS = [4, 2, 8, 3, 1, 5, 6, 7];

function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)![0];
}

export function withoutTrailingBlanks(line: string): string {
  let end = line.length;
  while (line[end - 1] === " " || line[end - 1] === "\t") end--;
  return line.slice(0, end);
}

export function withoutBlanks(line: string): string {
  return withoutTrailingBlanks(line.slice(indentOf(line).length));
}

function columns(indent: string, tabWidth: number): number {
  let column = 0;
  for (const blank of indent) column += blank === "\t" ? tabWidth - column % tabWidth : 1;
  return column;
}

function asTabs(width: number, tabWidth: number): string {
  return "\t".repeat(Math.floor(width / tabWidth)) + " ".repeat(width % tabWidth);
}

function mapIndents(change: (indent: string) => string): Reindent {
  return (lines) =>
    lines.map((line) => {
      const indent = indentOf(line);
      return indent === line ? line : change(indent) + line.slice(indent.length);
    });
}

/** Adds `prefix` and turns spaces into tabs. It is for a file with tabs, where the matched text came unindented. */
function nestWithTabs(prefix: string): Reindent {
  return (lines) => {
    const widths = new Set(lines.filter(withoutBlanks).map((line) => /^ */.exec(line)![0].length));
    const tabWidth = [2, 4].find((width) => widths.has(width));
    return mapIndents((indent) => prefix + (tabWidth ? asTabs(columns(indent, tabWidth), tabWidth) : indent))(lines);
  };
}

function shift(sent: string[], found: string[]): Reindent | undefined {
  const added = found[0].slice(0, Math.max(0, found[0].length - sent[0].length));
  if (sent.every((indent, line) => added + indent === found[line])) {
    return /^\t+$/.test(added) && !sent.some(Boolean) ? nestWithTabs(added) : mapIndents((indent) => added + indent);
  }
  const removed = sent[0].slice(0, Math.max(0, sent[0].length - found[0].length));
  if (!sent.every((indent, line) => indent === removed + found[line])) return undefined;
  return mapIndents((indent) => indent.slice(removed.length));
}

function swapTabsAndSpaces(sent: string[], found: string[]): Reindent | undefined {
  const [sentTabs, foundTabs] = [sent, found].map((indents) => indents.some((indent) => indent.includes("\t")));
  if (sentTabs === foundTabs) return undefined;
  const fits = TAB_WIDTHS.map((width) => ({ width, by: columns(found[0], width) - columns(sent[0], width) }))
    .filter(({ width, by }) => sent.every((indent, at) => columns(indent, width) + by === columns(found[at], width)));
  const fit = fits.find(({ by }) => by === 0) ?? fits.find(({ width, by }) => width > 1 && by % width === 0);
  return fit && mapIndents((indent) => {
    const width = Math.max(0, columns(indent, fit.width) + fit.by);
    return foundTabs ? asTabs(width, fit.width) : " ".repeat(width);
  });
}

/**
 * The one uniform change that turns the indents of `sent` into those of `found`, if there is one. The lines must be
 * equal but for their blanks, and not all blank.
 */
export function indentChange(sent: readonly string[], found: readonly string[]): Reindent | undefined {
  const [from, to] = [sent, found].map((lines) => lines.filter(withoutBlanks).map(indentOf));
  return shift(from, to) ?? swapTabsAndSpaces(from, to);
}
