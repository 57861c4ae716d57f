import type { Selection, TextWriter } from "../document_text.ts";
import { damaged } from "../failures.ts";
import { OfficePackage } from "../office_package.ts";
import { selectedPages } from "../selection.ts";
import { attribute, child, children, descendants, prefixedAttribute, textOf, type XmlElement } from "../xml.ts";
import { drawingLines, figureLines } from "./drawings.ts";

export function readPptx(bytes: Uint8Array, out: TextWriter, { pages }: Selection): void {
  const file = new OfficePackage(bytes);
  const targets = file.targets(file.mainPart);
  const slides = children(child(file.xml(file.mainPart), "sldIdLst"), "sldId");
  const templatesShown = new Set<string>();
  for (const number of selectedPages(pages, slides.length)) {
    const part = targets.get(prefixedAttribute(slides[number - 1], "id") ?? "");
    if (!part) throw damaged(`slide ${number} is missing`);
    const slide = file.xml(part);
    const isHidden = ["0", "false"].includes(slide.attributes.show);
    const entry = out.section("slide", `slide ${number}`, `of ${slides.length}${isHidden ? " (hidden)" : ""}`);
    const [title] = placeholders(slide, "title", "ctrTitle").flatMap(drawingLines);
    if (title) entry.name += `: ${title.replaceAll("\n", " ")}`;
    for (const line of [...drawingLines(slide), ...figureLines(file, part)]) out.paragraph(line);
    const layouts = file.related(part, "slideLayout");
    for (const name of [...layouts, ...layouts.flatMap((layout) => file.related(layout, "slideMaster"))]) {
      const lines = templatesShown.has(name) ? [] : fixedShapes(file.xml(name)).flatMap(drawingLines);
      templatesShown.add(name);
      if (lines.length > 0) out.paragraph(`[template] ${lines.join("\n")}`);
    }
    for (const name of file.related(part, "notesSlide")) {
      const notes = file.xml(name);
      const repeated = placeholders(notes, "sldNum", "dt", "hdr", "ftr");
      const lines = descendants(notes, "sp").filter((shape) => !repeated.includes(shape)).flatMap(drawingLines);
      if (lines.length > 0) out.paragraph(`[notes] ${lines.join("\n")}`);
    }
    for (const comment of file.related(part, "comments").flatMap((name) => children(file.xml(name), "cm"))) {
      out.paragraph(`[comment] ${textOf(child(comment, "text")) || drawingLines(comment).join("\n")}`);
    }
  }
}

/** What a layout or a master draws on each of its slides. Its placeholders hold only prompts. */
function fixedShapes(template: XmlElement): XmlElement[] {
  return descendants(template, "sp").filter((shape) => !child(shape, "nvSpPr", "nvPr", "ph"));
}

function placeholders(slide: XmlElement, ...types: string[]): XmlElement[] {
  const typeOf = (shape: XmlElement): string => attribute(child(shape, "nvSpPr", "nvPr", "ph"), "type") ?? "";
  return descendants(slide, "sp").filter((shape) => types.includes(typeOf(shape)));
}
