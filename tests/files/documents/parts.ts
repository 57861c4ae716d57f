// Opens and rebuilds the zip of an Office file, with another library than the product uses.
import fs from "node:fs";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";

const mapValues = (object, map) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, map(value)]));

export const partsOf = (t, name) => mapValues(unzipSync(fs.readFileSync(t.at(name))), (bytes) => strFromU8(bytes));
export const zipOf = (parts) => zipSync(mapValues(parts, (text) => strToU8(text)));

/** Each target is given as `type:path`. Their ids are r0 and on. */
export function relationships(...targets) {
  const items = targets.map((target, at) => {
    const [type, path] = target.split(":");
    return `<Relationship Id="r${at}" Type="http://example.org/${type}" Target="${path}"/>`;
  });
  return `<Relationships>${items.join("")}</Relationships>`;
}
