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
  const point = found.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
  throw new ToolError(
    "NOT_ALLOWED",
    `A new name holds U+${point}, a control or direction-override character.`,
    "Choose a name without it. In JSON, a backslash in a path is written twice.",
  );
}
