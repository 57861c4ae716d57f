// Turns unified hunks into rows, with line numbers, and each changed line paired with the one that replaced it.

export interface Line {
  kind: "same" | "added" | "removed";
  text: string;
  oldNumber?: number;
  newNumber?: number;
  /** The text of the line that it replaced, or that replaced it. */
  counterpart?: string;
}

/** A note, such as where a hunk starts, or the lines of one row. A row side by side has two, and either may be absent. */
export type Row = { note: string } | { lines: (Line | undefined)[] };

export function rowsOf(hunks: readonly string[], isSplit: boolean): Row[] {
  const rows: Row[] = [];
  let removed: Line[] = [];
  let added: Line[] = [];
  let oldNumber = 1;
  let newNumber = 1;
  let notes: Row[] = [];
  const endRun = (): void => {
    const pairs = Array.from(
      { length: Math.max(removed.length, added.length) },
      (_, index) => [removed[index], added[index]],
    );
    for (const [old, now] of pairs.filter(([old, now]) => old && now)) {
      [old.counterpart, now.counterpart] = [now.text, old.text];
    }
    for (const lines of isSplit ? pairs : [...removed, ...added].map((line) => [line])) rows.push({ lines });
    rows.push(...notes);
    [removed, added, notes] = [[], [], []];
  };
  for (const hunkLine of hunks) {
    const text = hunkLine.slice(1).replace(/\r$/, "");
    if (hunkLine[0] === "-") removed.push({ kind: "removed", text, oldNumber: oldNumber++ });
    else if (hunkLine[0] === "+") added.push({ kind: "added", text, newNumber: newNumber++ });
    else if (hunkLine[0] === "\\") notes = [{ note: "No line end at the end of the file" }];
    else {
      endRun();
      const start = /^@@ -(\d+)\S* \+(\d+)/.exec(hunkLine);
      if (start) {
        [oldNumber, newNumber] = [Math.max(1, Number(start[1])), Math.max(1, Number(start[2]))];
        if (rows.length > 0 || newNumber > 1) rows.push({ note: `From line ${newNumber.toLocaleString("en")}` });
      } else {
        const line: Line = { kind: "same", text, oldNumber: oldNumber++, newNumber: newNumber++ };
        rows.push({ lines: isSplit ? [line, line] : [line] });
      }
    }
  }
  endRun();
  return rows;
}
