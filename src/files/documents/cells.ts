// Addresses in a sheet. Rows and columns count from 1.
export interface CellAddress {
  column: number;
  row: number;
}

export function columnName(column: number): string {
  return column > 0 ? columnName(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + (column - 1) % 26) : "";
}

export function columnNumber(name: string): number {
  let column = 0;
  for (const letter of name.toUpperCase()) column = column * 26 + letter.charCodeAt(0) - 64;
  return column;
}

export function cellName({ column, row }: CellAddress): string {
  return columnName(column) + row;
}

/** Reads `B7`, `b7` or `$B$7`. */
export function parseCell(text: string): CellAddress | undefined {
  const match = /^\$?([A-Z]{1,3})\$?([1-9]\d*)$/i.exec(text);
  return match ? { column: columnNumber(match[1]), row: Number(match[2]) } : undefined;
}
