// The parts of a file's name, and the template that makes a new path from them.
import { ToolError } from "../../base/errors.ts";

const PLACEHOLDERS = ["name", "ext", "n", "year", "month", "day"] as const;

export interface TemplateFacts {
  name: string;
  /** The file's number, padded. */
  n: string;
  modified: Date;
}

/** The extension has its dot. `.tar.gz` is one, and a name such as `.gitignore` has none. */
export function splitName(name: string): { stem: string; extension: string } {
  const [extension = ""] = /(?<=.)(\.tar\.(gz|bz2|xz|zst|lz4?|lzma|br|z)|\.[^.]*)$/is.exec(name) ?? [];
  return { stem: name.slice(0, name.length - extension.length), extension };
}

/** Puts 2 before 10. Otherwise it is the order of the code units, so it is the same in every locale. */
export function inNaturalOrder<Item>(items: readonly Item[], nameOf: (item: Item) => string): Item[] {
  const keyOf = (name: string): string =>
    name.replace(/\d+/g, (digits) => digits.padStart(30, "0")).replace(/[\\/]/g, "\0");
  return items.map((item) => ({ item, key: keyOf(nameOf(item)) }))
    .sort((a, b) => a.key < b.key ? -1 : a.key > b.key ? 1 : 0)
    .map(({ item }) => item);
}

/** Gives a function that fills the template. Throws VALIDATION for one that cannot name a file below the folder. */
export function compileTemplate(given: string): (facts: TemplateFacts) => string {
  const template = given.replaceAll("\\", "/");
  const hint = `It knows ${PLACEHOLDERS.map((name) => `{${name}}`).join(", ")}, as in "{year}/{name}.{ext}".`;
  const [unknown] = /\{[^{}]*\}?|\}/.exec(template.replace(new RegExp(`\\{(${PLACEHOLDERS.join("|")})\\}`, "g"), "")) ??
    [];
  if (unknown) throw new ToolError("VALIDATION", `to has ${unknown}, which is not a placeholder.`, hint);
  if (/^(\/|\w:|~\/|$)/.test(template)) throw new ToolError("VALIDATION", "to must be relative to path.", hint);
  return ({ name, n, modified }) => {
    const { stem, extension } = splitName(name);
    const [year, month, day] = [modified.getFullYear(), modified.getMonth() + 1, modified.getDate()]
      .map((part) => String(part).padStart(2, "0"));
    const values: Record<string, string> = { name: stem, ext: extension.slice(1), n, year, month, day };
    const whole = template.endsWith("/") ? `${template}{name}.{ext}` : template;
    // A file with no extension gets no dot, and no folder, for it.
    const used = extension ? whole : whole.replaceAll(".{ext}", "");
    return used.replace(/\{(\w+)\}/g, (_, key: string) => values[key]).split("/").filter(Boolean).join("/");
  };
}
