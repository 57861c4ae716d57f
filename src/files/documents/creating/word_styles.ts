// The styles and list definitions of a new Word file. They have Word's built-in names, so its menus and outline know them.
import { element } from "../writing/markup.ts";

/** Lengths are in twentieths of a point. */
export const INDENT = 360;
export const DEEPEST_LIST_LEVEL = 8;
/** In half points. */
const HEADING_SIZES = [36, 28, 24, 22, 22, 22];
const BULLETS = ["•", "◦", "▪"];
const MONOSPACE = '<w:rFonts w:ascii="Courier New" w:hAnsi="Courier New" w:cs="Courier New"/>';

export interface List {
  isOrdered: boolean;
  level: number;
  start: number;
}

/** An element whose one attribute is its value, as most of Word's properties are. */
export function property(name: string, value: string | number): string {
  return element(`w:${name}`, { "w:val": value });
}

function style(type: string, name: string, properties: string): string {
  const id = name.replace(/(?:^| )(.)/g, (_, first: string) => first.toUpperCase());
  const attributes = { "w:type": type, "w:styleId": id, "w:default": name === "Normal" ? 1 : undefined };
  return element("w:style", attributes, property("name", name) + properties);
}

function paragraphStyle(name: string, paragraph: string, run = ""): string {
  const properties = `<w:qFormat/>${element("w:pPr", {}, paragraph)}${element("w:rPr", {}, run)}`;
  return style("paragraph", name, property("basedOn", "Normal") + properties);
}

function heading(size: number, level: number): string {
  const paragraph = `<w:keepNext/><w:spacing w:before="280" w:after="100"/>${property("outlineLvl", level)}`;
  return paragraphStyle(
    `heading ${level + 1}`,
    paragraph,
    `<w:b/>${property("color", "1F3864")}${property("sz", size)}`,
  );
}

const BORDERS = ["top", "left", "bottom", "right", "insideH", "insideV"]
  .map((side) => `<w:${side} w:val="single" w:sz="4" w:space="0" w:color="808080"/>`).join("");
const CELL_MARGINS = Object.entries({ top: 40, left: 108, bottom: 40, right: 108 })
  .map(([side, width]) => `<w:${side} w:w="${width}" w:type="dxa"/>`).join("");

export const STYLES = [
  '<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Calibri" w:hAnsi="Calibri" w:cs="Calibri"/>',
  '<w:sz w:val="22"/></w:rPr></w:rPrDefault>',
  '<w:pPrDefault><w:pPr><w:spacing w:after="160"/></w:pPr></w:pPrDefault></w:docDefaults>',
  style("paragraph", "Normal", "<w:qFormat/>"),
  ...HEADING_SIZES.map(heading),
  ...["List Bullet", "List Number", "List Continue"].map((name) => paragraphStyle(name, '<w:spacing w:after="80"/>')),
  paragraphStyle("No Spacing", '<w:spacing w:after="0"/>'),
  paragraphStyle("Quote", `<w:ind w:left="${2 * INDENT}"/>`, `<w:i/>${property("color", "404040")}`),
  paragraphStyle("HTML Preformatted", "", MONOSPACE + property("sz", 20)),
  style("character", "HTML Code", `<w:rPr>${MONOSPACE}</w:rPr>`),
  style("character", "Hyperlink", `<w:rPr>${property("color", "0563C1")}${property("u", "single")}</w:rPr>`),
  style(
    "table",
    "Table Grid",
    `<w:tblPr><w:tblBorders>${BORDERS}</w:tblBorders><w:tblCellMar>${CELL_MARGINS}</w:tblCellMar></w:tblPr>`,
  ),
].join("");

/** Each list has a definition of its own, so that it counts from its own start. Their ids are 1 and on. */
export function numbering(lists: readonly List[]): string {
  const definitions = lists.map(({ isOrdered, level: used, start }, at) => {
    const levels = Array.from({ length: used + 1 }, (_, level) => {
      const marker = isOrdered ? `%${level + 1}.` : BULLETS[level % BULLETS.length];
      const format = property("start", start) + property("numFmt", isOrdered ? "decimal" : "bullet") +
        property("lvlText", marker);
      const indent = `<w:pPr><w:ind w:left="${(level + 2) * INDENT}" w:hanging="${INDENT}"/></w:pPr>`;
      return element("w:lvl", { "w:ilvl": level }, format + indent);
    });
    return element("w:abstractNum", { "w:abstractNumId": at }, levels.join(""));
  });
  const uses = lists.map((_, at) => element("w:num", { "w:numId": at + 1 }, property("abstractNumId", at)));
  return definitions.join("") + uses.join("");
}
