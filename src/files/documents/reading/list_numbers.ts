const ROMAN = { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 };
const LARGEST_SPELLED = 3999;

/** A list item's number in one of Word's formats. Any other format gives digits. */
export function listNumber(number: number, format = "decimal"): string {
  if (format === "none") return "";
  if (format === "decimalZero") return String(number).padStart(2, "0");
  const [, letterCase, kind] = /^(lower|upper)(Letter|Roman)$/.exec(format) ?? [];
  if (!kind || !(number >= 1 && number <= LARGEST_SPELLED)) return String(number);
  const text = kind === "Roman"
    ? roman(number)
    : String.fromCharCode(97 + (number - 1) % 26).repeat((number + 25) / 26);
  return letterCase === "upper" ? text.toUpperCase() : text;
}

function roman(number: number): string {
  let text = "";
  for (const [letters, value] of Object.entries(ROMAN)) {
    text += letters.repeat(number / value);
    number %= value;
  }
  return text;
}
