import { format, getFormatInfo } from "numfmt";

const DAYS_FROM_1900_TO_1904 = 1462;
const SECONDS_IN_A_DAY = 86_400;

/** The formats that a workbook names by number alone. All dates are shown one way, so one pattern stands for them. */
const BUILT_IN = new Map<number, string>([
  [1, "0"],
  [2, "0.00"],
  [3, "#,##0"],
  [4, "#,##0.00"],
  [5, "$#,##0;($#,##0)"],
  [6, "$#,##0;($#,##0)"],
  [7, "$#,##0.00;($#,##0.00)"],
  [8, "$#,##0.00;($#,##0.00)"],
  [9, "0%"],
  [10, "0.00%"],
  [11, "0.00E+00"],
  [12, "# ?/?"],
  [13, "# ??/??"],
  ...[14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58].map((id) => [id, "yyyy-mm-dd"] as const),
  ...[18, 19, 20, 21, 32, 33, 45, 47].map((id) => [id, "hh:mm:ss"] as const),
  ...[37, 38, 41, 42].map((id) => [id, "#,##0;(#,##0)"] as const),
  ...[39, 40, 43, 44].map((id) => [id, "#,##0.00;(#,##0.00)"] as const),
  [46, "[h]:mm:ss"],
  [48, "##0.0E+0"],
]);

export function builtInFormat(id: number): string | undefined {
  return BUILT_IN.get(id);
}

/** A number as its format shows it, but a date or a time in ISO form, which no reader can mistake. */
export function shownNumber(value: number, pattern: string | undefined, countsFrom1904: boolean): string {
  const plain = String(Number(value.toPrecision(15)));
  if (!pattern || /^(general|@)$/i.test(pattern)) return plain;
  try {
    const { type, isDate } = getFormatInfo(pattern);
    const isDuration = /\[(h+|m+|s+)\]/i.test(pattern);
    if (!isDate || isDuration) return format(pattern, value).trim() || plain;
    if (value < 0) return plain;
    // A clock does not round its seconds up. The thousandth makes up for the error of a binary fraction.
    const days = Math.floor(value * SECONDS_IN_A_DAY + 0.001) / SECONDS_IN_A_DAY;
    if (type === "time" && days < 1) return format("hh:mm:ss", days);
    const hasTime = !Number.isInteger(days);
    return format(
      hasTime ? 'yyyy-mm-dd"T"hh:mm:ss' : "yyyy-mm-dd",
      days + (countsFrom1904 ? DAYS_FROM_1900_TO_1904 : 0),
    );
  } catch {
    // Workbooks hold patterns that the library refuses. The number itself is still right.
    return plain;
  }
}
