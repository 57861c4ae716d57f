// File names as the headers of a unified diff spell them.
import { Buffer } from "node:buffer";

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };
const QUOTED = /^"((?:[^"\\]|\\.)*)"/s;
const SPACED_TIMESTAMP = / (\d{4}-\d\d-\d\d \d\d:\d\d|[A-Z][a-z]{2} [A-Z][a-z]{2} [ \d]?\d \d\d:\d\d).*$/;
const BACKUP_SUFFIX = /(\.orig|\.bak|\.old|~)$/;

/** Reads git's C-style quotes, whose octal escapes are bytes of UTF-8. */
export function unquote(name: string): string {
  const quoted = QUOTED.exec(name);
  if (!quoted) return name;
  const bytes = Buffer.from(quoted[1]).toString("latin1").replace(
    /\\([0-7]{3}|.)/gs,
    (_, code: string) => code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : ESCAPES[code] ?? code,
  );
  return Buffer.from(bytes, "latin1").toString();
}

/** A name as a `---` or `+++` line needs it, so that git reads it back whole. */
export function headerSpelling(name: string): string {
  if (!/["\\\p{Cc}]/u.test(name)) return name.includes(" ") ? `${name}\t` : name;
  const octal = (byte: number): string => `\\${byte.toString(8).padStart(3, "0")}`;
  return `"${name.replace(/["\\\p{Cc}]/gu, (character) => Array.from(Buffer.from(character), octal).join(""))}"`;
}

/** The name on a `---` or `+++` line. Undefined for /dev/null. */
export function headerName(line: string): string | undefined {
  const rest = line.slice("--- ".length);
  const plain = rest.includes("\t") ? rest.split("\t")[0] : rest.replace(SPACED_TIMESTAMP, "").trim();
  const name = QUOTED.test(rest) ? unquote(rest) : plain;
  return /^([ab]\/)?\/?dev\/null$/.test(name) ? undefined : name;
}

/** `diff -N` marks a missing file by dating it to the start of 1970, in local time. */
export function isDatedAbsent(line: string): boolean {
  return /\t(1970-01-01|1969-12-31) \d\d:\d\d:00/.test(line);
}

function withoutPrefix(name: string): string {
  return name.slice(name.indexOf("/") + 1);
}

/** The one file that a `diff --git` line names twice, with or without prefixes. */
export function gitName(line: string): string | undefined {
  const both = line.slice("diff --git ".length);
  for (const { index } of both.matchAll(/ /g)) {
    const [old, next] = [unquote(both.slice(0, index)), unquote(both.slice(index + 1))];
    if (old === next) return old;
    if (old.includes("/") && withoutPrefix(old) === withoutPrefix(next)) return withoutPrefix(old);
  }
}

/** The files that a `---` and a `+++` name may mean. At least one of the two is given. */
export function candidateNames(old: string | undefined, next: string | undefined): string[] {
  if (old === undefined || next === undefined) return [(old ?? next!).replace(/^[ab]\//, "")];
  if (old === next) return /^[ab]\//.test(old) ? [old, withoutPrefix(old)] : [old];
  const isPrefixed = /^(a\/b\/|b\/a\/)$/.test(old.slice(0, 2) + next.slice(0, 2));
  const [from, to] = isPrefixed ? [withoutPrefix(old), withoutPrefix(next)] : [old, next];
  if (from === to || from.replace(BACKUP_SUFFIX, "") === to) return [to];
  return !isPrefixed && withoutPrefix(from) === withoutPrefix(to) ? [withoutPrefix(to), from, to] : [from, to];
}
