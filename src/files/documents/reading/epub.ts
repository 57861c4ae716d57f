import type { TextWriter } from "../document_text.ts";
import { damaged, encrypted } from "../failures.ts";
import { resolvePart } from "../office_package.ts";
import { child, children, descendants, parseXml, textOf } from "../xml.ts";
import { Zip } from "../zip.ts";
import { writeHtml } from "./html.ts";

const ENCRYPTION = "META-INF/encryption.xml";

export function readEpub(bytes: Uint8Array, out: TextWriter): void {
  const zip = new Zip(bytes);
  const [root] = descendants(parseXml(zip.text("META-INF/container.xml")), "rootfile");
  if (!root) throw damaged("it names no list of contents");
  const path = root.attributes["full-path"];
  const book = parseXml(zip.text(path));
  const files = new Map(children(child(book, "manifest")).map(({ attributes }) => [attributes.id, attributes]));
  // Many books encrypt only their fonts.
  const locked = descendants(zip.member(ENCRYPTION) && parseXml(zip.text(ENCRYPTION)), "CipherReference")
    .map(({ attributes }) => resolvePart(zip, "", attributes.URI));
  for (const field of descendants(child(book, "metadata"), "title", "creator")) {
    out.paragraph(`${field.name === "title" ? "Title" : "Author"}: ${textOf(field)}`);
  }
  for (const { attributes: { idref } } of children(child(book, "spine"), "itemref")) {
    const item = files.get(idref);
    if (!item || !/xml|html/.test(item["media-type"])) continue;
    const chapter = resolvePart(zip, path, item.href);
    if (locked.includes(chapter)) throw encrypted();
    out.section("part", item.href);
    writeHtml(zip.text(chapter), out, { isXhtml: true });
  }
}
