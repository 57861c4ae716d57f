// The lines of one file's diff.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { type Piece, piecesOf } from "./colours.ts";
import { chunksOf, Lazy } from "./parts.tsx";
import { type Line, type Row, rowsOf } from "./rows.ts";

/** As in styles/base.css. */
export const ROW_HEIGHT = 20;
const ROWS_AT_ONCE = 60;
const SIGNS = { same: "", added: "+", removed: "−" };

export function Hunks({ path, lines, isSplit }: { path: string; lines: string[]; isSplit: boolean }): VNode {
  const blocks = useMemo(() => chunksOf(rowsOf(lines, isSplit), ROWS_AT_ONCE), [lines, isSplit]);
  return (
    <div class={isSplit ? "hunks split" : "hunks"}>
      {blocks.map((rows, index) => (
        <Lazy
          key={index}
          isEager={index === 0}
          height={rows.length * ROW_HEIGHT}
          draw={() => <Block path={path} rows={rows} />}
        />
      ))}
    </div>
  );
}

function Block({ path, rows }: { path: string; rows: Row[] }): VNode {
  return useMemo(() => {
    const lines = new Set(rows.flatMap((row) => "lines" in row ? row.lines.filter((line) => line !== undefined) : []));
    const pieces = piecesOf([...lines], path);
    return (
      <>
        {rows.map((row, index) =>
          "note" in row ? <div key={index} class="note">{row.note}</div> : (
            <div key={index} class="row">
              {row.lines.map((line, side) => {
                const numbers = [line?.oldNumber, line?.newNumber];
                return (
                  <Cell
                    key={side}
                    line={line}
                    numbers={row.lines.length > 1 ? [numbers[side]] : numbers}
                    pieces={line && pieces.get(line)}
                  />
                );
              })}
            </div>
          )
        )}
      </>
    );
  }, [rows, path]);
}

function Cell(
  { line, numbers, pieces = [] }: { line?: Line; numbers: (number | undefined)[]; pieces?: Piece[] },
): VNode {
  return (
    <div class={`line ${line?.kind ?? "absent"}`}>
      {numbers.map((number, side) => <span key={side} class="number">{number}</span>)}
      <span class="sign">{line && SIGNS[line.kind]}</span>
      <code>
        {pieces.map(({ text, syntax, isChanged }, index) =>
          isChanged
            ? <mark key={index} class={syntax}>{text}</mark>
            : syntax
            ? <span key={index} class={syntax}>{text}</span>
            : text
        )}
      </code>
    </div>
  );
}
