// Word stores no heading levels or list numbers in the text. They follow from its styles and numbering.
import type { OfficePackage } from "../office_package.ts";
import { attribute, child, children, descendants, type XmlElement } from "../xml.ts";
import { listNumber } from "./list_numbers.ts";

const BODY_TEXT_LEVEL = 9;

function valueOf(element: XmlElement | undefined, ...path: string[]): string | undefined {
  return attribute(child(element, ...path), "val");
}

function byAttribute(elements: XmlElement[], name: string): Map<string | undefined, XmlElement> {
  return new Map(elements.map((element) => [attribute(element, name), element]));
}

export class ParagraphStyles {
  readonly #styles: Map<string | undefined, XmlElement>;
  readonly #lists: Map<string | undefined, XmlElement>;
  readonly #definitions: Map<string | undefined, XmlElement>;
  /** The latest number at each level. Lists with one definition share their counters. */
  readonly #counters = new Map<XmlElement, number[]>();
  readonly #restarted = new Set<XmlElement>();

  constructor(file: OfficePackage, main: string) {
    const [styles, numbering] = ["styles", "numbering"].map((type) => {
      const [part] = file.related(main, type);
      return part ? file.xml(part) : undefined;
    });
    this.#styles = byAttribute(children(styles, "style"), "styleId");
    this.#lists = byAttribute(children(numbering, "num"), "numId");
    this.#definitions = byAttribute(children(numbering, "abstractNum"), "abstractNumId");
  }

  /** From 1. Undefined for body text. */
  headingLevel(paragraph: XmlElement): number | undefined {
    for (const holder of this.#withStyles(paragraph)) {
      const named = /^(?:heading (\d)|title)$/i.exec(valueOf(holder, "name") ?? "");
      if (named) return Number(named[1] ?? 1);
      const level = valueOf(holder, "pPr", "outlineLvl");
      if (level) return Number(level) < BODY_TEXT_LEVEL ? Number(level) + 1 : undefined;
    }
    return undefined;
  }

  /** A list item's indent and its bullet or number, or else "". It counts the item, so ask once and in order. */
  nextLabel(paragraph: XmlElement): string {
    const holders = this.#withStyles(paragraph);
    const [id, depth] = ["numId", "ilvl"].map((name) =>
      holders.map((holder) => valueOf(holder, "pPr", "numPr", name)).find(Boolean)
    );
    const list = id === undefined ? undefined : this.#lists.get(id);
    const definition = list && this.#definitionOf(list);
    if (!definition) return "";
    const overrides = byAttribute(children(list, "lvlOverride"), "ilvl");
    const levels = byAttribute(children(definition, "lvl"), "ilvl");
    const levelAt = (at: number): XmlElement | undefined => child(overrides.get(`${at}`), "lvl") ?? levels.get(`${at}`);
    const startAt = (at: number): number => Number(valueOf(levelAt(at), "start") ?? 0);
    const level = Math.max(0, Math.min(Number(depth) || 0, 8));

    const counters = (this.#counters.get(definition) ?? []).slice(0, level + 1);
    const restart = child(overrides.get(`${level}`), "startOverride");
    if (restart && !this.#restarted.has(restart)) {
      this.#restarted.add(restart);
      counters[level] = Number(attribute(restart, "val")) - 1;
    }
    for (let above = 0; above < level; above++) counters[above] ??= startAt(above);
    counters[level] = (counters[level] ?? startAt(level) - 1) + 1;
    this.#counters.set(definition, counters);

    const formatAt = (at: number): string | undefined => attribute(descendants(levelAt(at), "numFmt")[0], "val");
    const label = formatAt(level) === "bullet" ? "-" : valueOf(levelAt(level), "lvlText")?.replace(
      /%([1-9])/g,
      (_, place) => listNumber(counters[place - 1] ?? startAt(place - 1), formatAt(place - 1)),
    );
    return label ? `${"  ".repeat(level)}${label} ` : "";
  }

  /** A definition may only point to a list style, which names the real one. */
  #definitionOf(list: XmlElement): XmlElement | undefined {
    const definition = this.#definitions.get(valueOf(list, "abstractNumId"));
    const link = valueOf(definition, "numStyleLink");
    const linked = link && this.#lists.get(valueOf(this.#styles.get(link), "pPr", "numPr", "numId"));
    return linked ? this.#definitions.get(valueOf(linked, "abstractNumId")) : definition;
  }

  /** The paragraph, its style, and the styles that this is based on. */
  #withStyles(paragraph: XmlElement): XmlElement[] {
    const holders = [paragraph];
    for (let id = valueOf(paragraph, "pPr", "pStyle"); id !== undefined;) {
      const style = this.#styles.get(id);
      if (!style || holders.includes(style)) break;
      holders.push(style);
      id = valueOf(style, "basedOn");
    }
    return holders;
  }
}
