// The text of DrawingML: shapes, diagrams and charts, which all three Office formats share.
import { tableRow } from "../document_text.ts";
import type { OfficePackage } from "../office_package.ts";
import { children, descendants, textOf, type XmlElement } from "../xml.ts";

/** One line for each paragraph or table row below an element. */
export function drawingLines(parent: XmlElement | undefined): string[] {
  return descendants(parent, "p", "tr").map((block) => {
    if (block.name === "tr") return tableRow(children(block, "tc").map((cell) => drawingLines(cell).join(" ")));
    return descendants(block, "t", "br").map((piece) => piece.name === "br" ? "\n" : textOf(piece)).join("");
  }).filter((line) => line.trim());
}

/** The diagrams and charts that a part shows. A chart gives its titles and the values that it has saved. */
export function figureLines(file: OfficePackage, part: string): string[] {
  const diagrams = file.related(part, "diagramData").map((name) =>
    `[diagram] ${drawingLines(file.xml(name)).join("; ")}`
  );
  const charts = file.related(part, "chart").flatMap((name) => {
    const chart = file.xml(name);
    const rows = descendants(chart, "ser").flatMap((series) => {
      const [title, categories, values] = [["tx"], ["cat", "xVal"], ["val", "yVal"]].map((names) =>
        descendants(children(series).find(({ name }) => names.includes(name)), "v").map(textOf)
      );
      return [tableRow(["", ...categories]), tableRow([title.join(" "), ...values])];
    });
    return [`[chart] ${drawingLines(chart).join("; ")}`, ...new Set(rows)];
  });
  return [...diagrams, ...charts];
}
