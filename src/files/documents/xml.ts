// Walks the XML in a document. Names lose their prefixes, which differ between the programs that write these files.
import { SaxesParser } from "saxes";
import { LIMITS } from "../../base/limits.ts";
import { damaged, pastLimit } from "./failures.ts";

const CHUNK_LENGTH = 64 * 1024;
/** A tree can have millions of elements, so those without attributes or children share these. */
const NO_ATTRIBUTES: Tag["attributes"] = Object.create(null);
const NO_CHILDREN: XmlElement["children"] = [];

export interface Tag {
  /** Without its prefix: `p`. */
  name: string;
  /** As written: `w:p`. */
  qualifiedName: string;
  /** By their names as written. `attribute` finds one under any prefix. */
  attributes: Readonly<Record<string, string>>;
  isSelfClosing: boolean;
}

/** `start` and `end` are the offsets of the tag in the text. A self-closing tag is given to both `open` and `close`. */
export interface XmlVisitor {
  open?(tag: Tag, start: number, end: number): void;
  close?(tag: Tag, start: number, end: number): void;
  text?(text: string): void;
  /** Asked now and then. True ends the walk early. */
  isDone?(): boolean;
}

export interface XmlElement extends Tag {
  children: readonly (XmlElement | string)[];
  /** The offsets of the whole element in the text, and of what lies between its tags. */
  start: number;
  contentStart: number;
  contentEnd: number;
  end: number;
}

/** Visits every tag and text in order. XML that is not well formed is a damaged document. */
export function walkXml(xml: string, visitor: XmlVisitor): void {
  const parser = new SaxesParser();
  const open: Tag[] = [];
  const tagStart = (): number => xml.lastIndexOf("<", parser.position - 1);
  parser.on("error", (error) => {
    throw damaged(`its XML is not well formed (${error.message.replace(/\.$/, "")})`, error);
  });
  parser.on("opentag", ({ name, attributes, isSelfClosing }) => {
    const tag = { name: name.slice(name.indexOf(":") + 1), qualifiedName: name, attributes, isSelfClosing };
    open.push(tag);
    visitor.open?.(tag, tagStart(), parser.position);
  });
  parser.on("closetag", () => {
    const tag = open.pop()!;
    visitor.close?.(tag, tagStart(), parser.position);
  });
  if (visitor.text) {
    parser.on("text", visitor.text);
    parser.on("cdata", visitor.text);
  }
  for (let start = 0; start < xml.length; start += CHUNK_LENGTH) {
    if (visitor.isDone?.()) return;
    parser.write(xml.slice(start, start + CHUNK_LENGTH));
  }
  parser.close();
}

/** Builds a tree of each outermost element that is wanted, one at a time, so that a large part takes little memory. */
export function eachElement(
  xml: string,
  isWanted: (tag: Tag) => boolean,
  visit: (element: XmlElement) => void,
  isDone?: () => boolean,
): void {
  const open: { element: XmlElement; children: (XmlElement | string)[] }[] = [];
  const firstTags = new Map<string, Tag>();
  let count = 0;
  walkXml(xml, {
    open(tag, start, end) {
      if (open.length === 0 && !isWanted(tag)) return;
      count = open.length === 0 ? 1 : count + 1;
      if (count > LIMITS.documentElements.value) throw pastLimit("One piece of the document", LIMITS.documentElements);
      if (!firstTags.has(tag.qualifiedName)) firstTags.set(tag.qualifiedName, tag);
      // These strings are then kept once, and not once for each element.
      const { name, qualifiedName } = firstTags.get(tag.qualifiedName)!;
      const element: XmlElement = {
        name,
        qualifiedName,
        attributes: compact(tag.attributes),
        isSelfClosing: tag.isSelfClosing,
        children: NO_CHILDREN,
        start,
        contentStart: end,
        contentEnd: end,
        end,
      };
      open.at(-1)?.children.push(element);
      open.push({ element, children: [] });
    },
    close(tag, start, end) {
      if (open.length === 0) return;
      const { element, children } = open.pop()!;
      // An array that has grown keeps spare room, and its copy does not.
      if (children.length > 0) element.children = children.slice();
      if (!tag.isSelfClosing) element.contentEnd = start;
      element.end = end;
      if (open.length === 0) visit(element);
    },
    text: (text) => open.at(-1)?.children.push(text),
    isDone,
  });
}

/** The parser's object is a hash table, which takes several times the memory of this copy. */
function compact(attributes: Tag["attributes"]): Tag["attributes"] {
  let copy: Record<string, string> | undefined;
  for (const name in attributes) (copy ??= Object.create(NO_ATTRIBUTES))[name] = attributes[name];
  return copy ?? NO_ATTRIBUTES;
}

/** The tree of a whole part. */
export function parseXml(xml: string): XmlElement {
  const roots: XmlElement[] = [];
  eachElement(xml, () => true, (root) => roots.push(root));
  return roots[0];
}

/** An attribute's value, under any prefix or none. */
export function attribute(tag: Tag | undefined, name: string): string | undefined {
  if (!tag) return undefined;
  if (name in tag.attributes) return tag.attributes[name];
  return prefixedAttribute(tag, name);
}

/** Finds `r:id` on a tag that has a plain `id` too. */
export function prefixedAttribute({ attributes }: Tag, name: string): string | undefined {
  for (const key in attributes) {
    if (key.endsWith(name) && key[key.length - name.length - 1] === ":") return attributes[key];
  }
  return undefined;
}

export function children(parent: XmlElement | undefined, name?: string): XmlElement[] {
  const isWanted = (node: XmlElement | string): node is XmlElement =>
    typeof node !== "string" && (name === undefined || node.name === name);
  return parent?.children.filter(isWanted) ?? [];
}

/** Follows the first child of each name in turn. */
export function child(parent: XmlElement | undefined, ...path: string[]): XmlElement | undefined {
  for (const name of path) {
    parent = parent?.children.find((node): node is XmlElement => typeof node !== "string" && node.name === name);
  }
  return parent;
}

/** The outermost elements below `parent` that have one of these names. It skips `Fallback`, which repeats content. */
export function descendants(parent: XmlElement | undefined, ...names: string[]): XmlElement[] {
  return children(parent).flatMap((element) => {
    if (names.includes(element.name)) return [element];
    return element.name === "Fallback" ? [] : descendants(element, ...names);
  });
}

/** All the text below an element. */
export function textOf(node: XmlElement | string | undefined): string {
  return typeof node === "string" ? node : node?.children.map(textOf).join("") ?? "";
}
