// Faults that any text file can have.
import { endingOf } from "../../text/line_endings.ts";
import { type Finding, placesAt } from "./finding.ts";

/** One finding for each conflict, and for each marker that was left behind alone. */
export function conflictMarkers(text: string): Finding[] {
  // A line of equals signs is not looked for, as it also underlines headings.
  const markers = [...text.matchAll(/^(<{7}|>{7})(?: [^<>\s].*)?$/gm)]
    .filter(([line, sign], at, all) => {
      if (sign[0] === ">") return line !== sign && all[at - 1]?.[1][0] !== "<";
      return line !== sign || all[at + 1]?.[1][0] === ">";
    });
  return placesAt(text, markers.map(({ index }) => index)).map((place, at) => ({
    ...place,
    symbol: "",
    kind: "conflict_marker",
    message: `${markers[at][1]} marks an unresolved merge conflict`,
    severity: "error",
  }));
}

/** At most one finding, at the first line with the rarer ending. */
export function mixedLineEnds(text: string): Finding[] {
  if (endingOf(text) !== "mixed") return [];
  const isCrlf = text.split("\n").slice(0, -1).map((line) => line.endsWith("\r"));
  const crlf = isCrlf.filter(Boolean).length;
  const lf = isCrlf.length - crlf;
  return [{
    line: isCrlf.indexOf(crlf === lf ? !isCrlf[0] : crlf < lf) + 1,
    col: 1,
    symbol: "",
    kind: "mixed_line_ends",
    message: `line ends are mixed: ${crlf} CRLF and ${lf} LF`,
    severity: "warning",
  }];
}
