import { ToolError } from "../base/errors.ts";

const DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?$/i;
const DECEPTIVE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/u;

/** Refuses a name that Windows would read as something other than a plain file. */
export function checkWindowsName(name: string): void {
  const problem = DEVICE.test(name)
    ? "is a device name"
    : name.includes(":")
    ? "names a stream"
    : /[. ]$/.test(name)
    ? "ends in a dot or a space"
    : /[<>"|?*\\]/.test(name)
    ? 'holds one of < > " | ? * \\'
    : undefined;
  if (problem) throw new ToolError("NOT_ALLOWED", `On a Windows volume, "${name}" ${problem}.`, "Choose another name.");
}

/** Refuses a new name that would not look like what it is. */
export function checkNewName(name: string): void {
  const found = DECEPTIVE.exec(name)?.[0];
  if (found === undefined) return;
  throw new ToolError(
    "NOT_ALLOWED",
    `A new name holds ${codePoint(found)}, a control or direction-override character.`,
    "Choose a name without it. In JSON, a backslash in a path is written twice.",
  );
}

function codePoint(character: string): string {
  return `U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}`;
}

/** A sentence on the first character in which two paths differ, if the eye would miss it. */
export function lookAlikeDifference(typed: string, actual: string): string[] {
  const [ours, theirs] = [[...typed], [...actual]];
  const at = [...theirs, ""].findIndex((character, index) => character !== (ours[index] ?? ""));
  if (at < 0) return [];
  const pair = [theirs[at] ?? "", ours[at] ?? ""];
  if (!/[^!-~]|^([lI1]{2}|[O0]{2})$/.test(pair.join(""))) return [];
  const [has, sent] = pair.map((character) => character ? `"${character}" (${codePoint(character)})` : "nothing");
  return [`At character ${at + 1}, ${actual} has ${has} where your path has ${sent}.`];
}
