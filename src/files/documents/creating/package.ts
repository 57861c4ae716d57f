// The parts that every new Office file has.
import { Buffer } from "node:buffer";
import { posix } from "node:path";
import { element } from "../writing/markup.ts";
import { newZip } from "../writing/zip_writer.ts";

export const SCHEMAS = "http://schemas.openxmlformats.org";
export const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';

export interface Part {
  name: string;
  /** The end of its content type: `wordprocessingml.styles`. */
  type: string;
  /** Text, or pieces of UTF-8. */
  xml: string | Uint8Array[];
}

/** `others` lie in or below the main part's folder, and have the ids rId1 and on. `links` have link1 and on. */
export function officeFile(main: Part, others: readonly Part[], links: readonly string[] = []): Uint8Array {
  const { dir, base } = posix.parse(main.name);
  const relationship = (Id: string, type: string, Target: string, TargetMode?: string): string =>
    element("Relationship", { Id, Type: `${RELATIONSHIPS}/${type}`, Target, TargetMode });
  const relationships = (items: string[]): string =>
    element("Relationships", { xmlns: `${SCHEMAS}/package/2006/relationships` }, items.join(""));
  const types = [
    element("Default", { Extension: "rels", ContentType: "application/vnd.openxmlformats-package.relationships+xml" }),
    element("Default", { Extension: "xml", ContentType: "application/xml" }),
    ...[main, ...others].map(({ name, type }) =>
      element("Override", {
        PartName: `/${name}`,
        ContentType: `application/vnd.openxmlformats-officedocument.${type}+xml`,
      })
    ),
  ];
  const parts: [name: string, xml: Part["xml"]][] = [
    ["[Content_Types].xml", element("Types", { xmlns: `${SCHEMAS}/package/2006/content-types` }, types.join(""))],
    ["_rels/.rels", relationships([relationship("rId1", "officeDocument", main.name)])],
    [
      `${dir}/_rels/${base}.rels`,
      relationships([
        ...others.map(({ name, type }, at) =>
          relationship(`rId${at + 1}`, type.split(".")[1], name.slice(dir.length + 1))
        ),
        ...links.map((url, at) => relationship(`link${at + 1}`, "hyperlink", url, "External")),
      ]),
    ],
    ...[main, ...others].map(({ name, xml }): typeof parts[number] => [name, xml]),
  ];
  return newZip(Object.fromEntries(parts.map(([name, xml]) => [name, declared(xml)])));
}

function declared(xml: Part["xml"]): Uint8Array {
  return typeof xml === "string" ? Buffer.from(DECLARATION + xml) : Buffer.concat([Buffer.from(DECLARATION), ...xml]);
}
