// The lines of a .gitignore file. The owner's rules are written the same way.
import { compileName, compilePath, isGlobstar, splitAtSlashes } from "./wildmatch.ts";

export interface IgnoreLine {
  /** False for a line that starts with `!`. */
  ignores: boolean;
  /** The character that a name must end in, if the pattern says and case counts. */
  lastCharacter?: string;
  /** `folder` holds the names from the file's own folder down to the entry's, after the first `skip`. */
  matches(folder: readonly string[], skip: number, name: string, isFolder: boolean): boolean;
}

/** Comments and blank lines are left out. The rest come last line first, since the last match decides. */
export function parseIgnoreLines(lines: readonly string[], ignoreCase = false): IgnoreLine[] {
  return lines.flatMap((line) => parseLine(line, ignoreCase) ?? []).reverse();
}

function parseLine(line: string, ignoreCase: boolean): IgnoreLine | undefined {
  if (line.startsWith("#")) return undefined;
  const ignores = !line.startsWith("!");
  const trimmed = withoutTrailingSpaces(ignores ? line : line.slice(1));
  const foldersOnly = trimmed.endsWith("/");
  const pattern = foldersOnly ? trimmed.slice(0, -1) : trimmed;
  if (pattern === "") return undefined;
  const segments = splitAtSlashes(pattern.replace(/^\//, ""));
  // At the end, `**` means what is inside a folder, and not the folder.
  if (isGlobstar(segments.at(-1)!)) segments.push("*");
  // The last name is a cheap test, which spares nearly every entry the test of its whole path.
  const nameFits = compileName(segments.at(-1)!, ignoreCase);
  const pathFits = pattern.includes("/") ? compilePath(segments, ignoreCase) : undefined;
  return {
    ignores,
    lastCharacter: ignoreCase ? undefined : /[^*?\]]$/.exec(pattern)?.[0],
    matches: (folder, skip, name, isFolder) =>
      (isFolder || !foldersOnly) && nameFits(name) && (!pathFits || pathFits([...folder.slice(skip), name])),
  };
}

function withoutTrailingSpaces(line: string): string {
  let end = 0;
  for (let at = 0; at < line.length; at++) {
    const isEscape = line[at] === "\\";
    if (isEscape) at++;
    if (isEscape || line[at] !== " ") end = at + 1;
  }
  return line.slice(0, end);
}
