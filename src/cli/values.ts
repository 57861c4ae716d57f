// Readers for the values of flags. Each throws a StartError that quotes the value and shows a right one.
import { StartError } from "../base/errors.ts";
import { log } from "../base/log.ts";
import { DAY } from "../base/settings.ts";
import { doubtAbout, readingsOf } from "../policy/typed.ts";
import { nearest } from "../text/nearest.ts";

const MILLISECONDS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: DAY, w: 7 * DAY };
const DURATION_PART = /(\d+(?:\.\d+)?)(ms|[smhdw])/g;

export function wrongValue(value: unknown, expected: string): StartError {
  return new StartError(`${JSON.stringify(value) ?? "A missing value"} is not ${expected}.`);
}

export function readChoice<Choice extends string>(value: unknown, choices: readonly Choice[]): Choice {
  const choice = choices.find((candidate) => candidate === value);
  if (choice) return choice;
  const [near] = typeof value === "string" ? nearest(value, choices) : [];
  const { message } = wrongValue(value, `one of ${choices.join(", ")}`);
  throw new StartError(near ? `${message} Did you mean ${near}?` : message);
}

export function readBoolean(text: string): boolean {
  if (/^(true|1)$/i.test(text)) return true;
  if (/^(false|0)$/i.test(text)) return false;
  throw wrongValue(text, "true or false");
}

export function readText(text: string): string {
  if (text.trim() === "") throw new StartError("The value is empty.");
  return text;
}

export function readList(text: string): string[] {
  return text.split(",").map((item) => item.trim()).filter(Boolean);
}

export function readCount(text: string, least = 1): number {
  if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
  throw wrongValue(text, `a whole number of at least ${least}`);
}

export function readPort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw wrongValue(text, "a port number up to 65535");
}

/** Bytes. A kilobyte is 1,024 of them. */
export function readSize(text: string, least = 1): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) ?(?:([kmgt])(?:i?b)?|b)?$/.exec(text.toLowerCase()) ?? [];
  const bytes = Math.floor(Number(amount) * 1024 ** ["", "k", "m", "g", "t"].indexOf(unit));
  if (!Number.isSafeInteger(bytes)) throw wrongValue(text, "a size such as 40KB, 2GB or a number of bytes");
  if (bytes < least) throw wrongValue(text, `enough: the least is ${least}B`);
  return bytes;
}

/** Milliseconds. A bare number is days, and parts add up, as in `1h30m`. */
export function readDuration(text: string): number {
  const spelled = text.toLowerCase().replace(/^([\d.]+) ?(days?)?$/, "$1d");
  if (spelled === "" || spelled.replace(DURATION_PART, "") !== "") {
    throw wrongValue(text, "an age such as 14d, 72h, 1h30m or a number of days");
  }
  const parts = [...spelled.matchAll(DURATION_PART)];
  return Math.round(parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * MILLISECONDS[unit], 0));
}

/** An age, a local date or time, or else the name of a change or a checkpoint. */
export function readSince(text: string): { sinceTime: number } | { from: string } {
  if (/^\d{4}-\d\d-\d\d/.test(text)) {
    const sinceTime = Date.parse(text.length === 10 ? `${text}T00:00` : text);
    if (!Number.isNaN(sinceTime)) return { sinceTime };
  }
  const isAge = /^([\d.]+ ?(days?)?)?$/.test(text.toLowerCase().replace(DURATION_PART, ""));
  return isAge ? { sinceTime: Date.now() - readDuration(text) } : { from: readText(text) };
}

export function readAlias(text: string): [name: string, folder: string] {
  const [, name, folder] = /^([^=/\\]+)=(.+)$/s.exec(text) ?? [];
  if (!name || name === "." || name === "..") throw wrongValue(text, "NAME=DIR, where NAME is one path segment");
  return [name, folder];
}

/** Refuses what gitignore syntax would quietly read as something other than a pattern, and warns of a doubtful one. */
export function readPattern(value: unknown): string {
  if (typeof value !== "string" || value.trim() === "" || /[\0\r\n]/.test(value)) {
    throw wrongValue(value, "a pattern such as secrets/ or *.sql");
  }
  if (/^[!#]/.test(value)) {
    const reason = value[0] === "!" ? "there are no exceptions with !" : "# starts a comment";
    throw wrongValue(value, `a pattern: ${reason}. For a name that starts so, write \\${value}`);
  }
  try {
    readingsOf(value, Deno.build.os === "windows" ? "windows" : "linux");
  } catch {
    throw wrongValue(value, "a pattern: its braces stand for too many names. Write * in their place");
  }
  const doubt = doubtAbout(value);
  if (doubt) log("warn", `The rule "${value}" ${doubt}. To see what it covers: fencefs doctor`);
  return value;
}

export async function readEncoding(label: string): Promise<string> {
  const { canonicalEncoding } = await import("../text/encoding/encodings.ts");
  const encoding = await canonicalEncoding(label);
  if (!encoding) throw wrongValue(label, "a known encoding, such as windows-1252, shift_jis or gbk");
  return encoding;
}

/** A misspelt name would leave its tool switched on, so every name is checked. */
export async function readToolNames(text: string): Promise<string[]> {
  const { allToolNames } = await import("../tools/catalog.ts");
  return readList(text).map((name) => readChoice(name, allToolNames()));
}
