// A DOCX, XLSX or PPTX file: a zip whose parts name each other in relationship files.
import { posix } from "node:path";
import { unescape } from "node:querystring";
import { damaged, encrypted } from "./failures.ts";
import { isEncryptedPackage } from "./formats.ts";
import { children, parseXml, type XmlElement } from "./xml.ts";
import { Zip } from "./zip.ts";

export interface Relationship {
  id: string;
  /** The last word of its type, such as `worksheet`. It is the same in strict and transitional files. */
  type: string;
  /** A member's name, or a URL if it is external. */
  target: string;
  isExternal: boolean;
}

/** The member that a link in `part` leads to. */
export function resolvePart(zip: Zip, part: string, link: string): string {
  const path = posix.resolve("/", posix.dirname(part), link.replaceAll("\\", "/")).slice(1);
  return (zip.member(path) ?? zip.member(unescape(path)))?.name ?? path;
}

export class OfficePackage extends Zip {
  constructor(bytes: Uint8Array) {
    if (isEncryptedPackage(bytes)) throw encrypted();
    super(bytes);
  }

  /** The part that holds the document, the workbook or the presentation. */
  get mainPart(): string {
    const [part] = this.related("", "officeDocument");
    if (!part) throw damaged("its main part is missing");
    return part;
  }

  /** The relationships of a part, or of the package itself for "". */
  relationships(part: string): Relationship[] {
    const name = posix.join(posix.dirname(part), "_rels", `${posix.basename(part)}.rels`);
    if (!this.member(name)) return [];
    return children(this.xml(name), "Relationship").map(
      ({ attributes: { Id, Type = "", Target = "", TargetMode } }) => {
        const isExternal = TargetMode === "External";
        const target = isExternal ? Target : resolvePart(this, part, Target);
        return { id: Id, type: posix.basename(Type), target, isExternal };
      },
    );
  }

  /** The parts of one type that `part` names, and that exist. */
  related(part: string, type: string): string[] {
    const found = this.relationships(part).filter((it) => it.type === type && !it.isExternal && this.member(it.target));
    return [...new Set(found.map(({ target }) => target))];
  }

  /** Each relationship's target, by its id. */
  targets(part: string): Map<string, string> {
    return new Map(this.relationships(part).map(({ id, target }) => [id, target]));
  }

  xml(part: string): XmlElement {
    return parseXml(this.text(part));
  }
}
