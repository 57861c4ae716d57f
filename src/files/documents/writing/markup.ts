// Writes XML, and splices it into XML that exists.
import { ToolError } from "../../../base/errors.ts";
import type { Tag } from "../xml.ts";

const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;" };
// deno-lint-ignore no-control-regex
const NOT_IN_XML = /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff\p{Cs}]/u;

export interface Splice {
  start: number;
  end: number;
  text: string;
}

export function escapeXml(text: string): string {
  const bad = NOT_IN_XML.exec(text)?.[0];
  if (bad) {
    const point = bad.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
    throw new ToolError("ENCODING", `An Office file cannot hold the character U+${point}.`, "Leave it out.");
  }
  return text.replace(/[&<>"\r]/g, (character) => ESCAPES[character]);
}

/** An element whose `content` is XML. Attributes that are undefined are left out. */
export function element(
  name: string,
  attributes: Record<string, string | number | undefined> = {},
  content = "",
): string {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const start = `<${name}${given.map(([key, value]) => ` ${key}="${escapeXml(String(value))}"`).join("")}`;
  return content ? `${start}>${content}</${name}>` : `${start}/>`;
}

/** `w:` for `w:p`, and nothing for `row`. */
export function prefixOf({ name, qualifiedName }: Tag): string {
  return qualifiedName.slice(0, -name.length);
}

/** Splices must not overlap. Insertions at one place keep their order. */
export function applySplices(text: string, splices: readonly Splice[]): string {
  const pieces: string[] = [];
  let reached = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (splice.start < reached) throw new Error("Two splices overlap.");
    pieces.push(text.slice(reached, splice.start), splice.text);
    reached = splice.end;
  }
  return pieces.join("") + text.slice(reached);
}
