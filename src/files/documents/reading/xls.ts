import { type CellObject, read, set_cptable, utils } from "@e965/xlsx";
import * as codePages from "@e965/xlsx/dist/cpexcel.full.mjs";
import { messageOf } from "../../../base/errors.ts";
import type { Selection, TextWriter } from "../document_text.ts";
import { encrypted } from "../failures.ts";
import { shownNumber } from "./number_formats.ts";
import { SheetWriter } from "./sheet_writer.ts";

// Files from before Excel 97 hold their text in a code page.
set_cptable(codePages);

export function readXls(bytes: Uint8Array, out: TextWriter, selection: Selection): void {
  const sheets = new SheetWriter(out, selection);
  const { SheetNames, Sheets, Workbook } = open(bytes);
  const textOf = ({ t: type, v: value, z: pattern, w: shown, f: formula }: CellObject): string => {
    if (value === undefined) return formula ? `=${formula}` : "";
    if (type === "n") return shownNumber(Number(value), pattern?.toString(), Workbook?.WBProps?.date1904 ?? false);
    return type === "s" ? String(value) : shown ?? String(value);
  };
  for (const [index, name] of SheetNames.entries()) {
    if (!sheets.begin(name, Boolean(Workbook?.Sheets?.[index]?.Hidden))) continue;
    const sheet = Sheets[name] ?? {};
    const mergedTo = new Map(sheet["!merges"]?.map(({ s, e }) => [`${s.r} ${s.c}`, utils.encode_cell(e)]));
    // The arrays are sparse, and forEach and flatMap skip their holes.
    (sheet["!data"] as CellObject[][] | undefined)?.forEach((cells, r) => {
      if (!sheets.wantsRow(r + 1)) return;
      sheets.row(cells.flatMap((cell, c) => ({
        row: r + 1,
        column: c + 1,
        text: textOf(cell),
        isHidden: sheet["!rows"]?.[r]?.hidden || sheet["!cols"]?.[c]?.hidden,
        mergedTo: mergedTo.get(`${r} ${c}`),
      })));
      cells.forEach(({ c: comments }, c) => {
        for (const { t: text } of comments ?? []) sheets.row([{ row: r + 1, column: c + 1, text, isComment: true }]);
      });
    });
  }
  sheets.finish();
}

function open(bytes: Uint8Array): ReturnType<typeof read> {
  try {
    // Hidden rows and columns come only with the styles.
    return read(bytes, { dense: true, cellNF: true, cellStyles: true, cellHTML: false });
  } catch (error) {
    throw /password|encrypt/i.test(messageOf(error)) ? encrypted() : error;
  }
}
