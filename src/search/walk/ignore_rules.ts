import { Buffer } from "node:buffer";
import { compileName, compilePath } from "../../text/glob/wildmatch.ts";

interface Line {
  ignores: boolean;
  foldersOnly: boolean;
  /** The character that a name must end in, if the pattern says. */
  last?: string;
  name: (name: string) => boolean;
  path?: (names: readonly string[]) => boolean;
}

/** The ignore files in force in one folder: a file's own lines, over those of the files before and above it. */
export class IgnoreRules {
  readonly #linesByLast = new Map<string, readonly Line[]>();

  private constructor(
    /** Last line first, since the last match decides. */
    private readonly lines: readonly Line[],
    /** The number of names from the top of the walk's root down to the file's folder. */
    private readonly depth: number,
    private readonly ignoreCase: boolean,
    private readonly weaker?: IgnoreRules,
  ) {}

  static none(ignoreCase: boolean): IgnoreRules {
    return new IgnoreRules([], 0, ignoreCase);
  }

  /** These rules with one more file, which wins over them. */
  with(file: Uint8Array, depth: number): IgnoreRules {
    const text = Buffer.from(file).toString("latin1").replace(/^\xef\xbb\xbf/, "");
    const lines = this.#folded(text).split(/\r?\n|\r$/).flatMap((line) => parseLine(line) ?? []).reverse();
    return new IgnoreRules(lines, depth, this.ignoreCase, this);
  }

  /** @param folder The names from the root down to the entry's folder, each passed through `spell`. */
  ignores(folder: readonly string[], entryName: string, isFolder: boolean): boolean {
    return this.#decide(folder, this.spell(entryName), isFolder);
  }

  /** A name as patterns see it. Git compares bytes, so `?` is one byte of a longer character. */
  spell(name: string): string {
    return this.#folded(/^[ -~]*$/.test(name) ? name : Buffer.from(name).toString("latin1"));
  }

  #decide(folder: readonly string[], name: string, isFolder: boolean): boolean {
    let names: string[] | undefined;
    for (const line of this.#linesFor(name[name.length - 1])) {
      if (line.foldersOnly && !isFolder) continue;
      if (!line.name(name)) continue;
      if (!line.path || line.path(names ??= [...folder.slice(this.depth), name])) return line.ignores;
    }
    return this.weaker !== undefined && this.weaker.#decide(folder, name, isFolder);
  }

  #linesFor(last: string): readonly Line[] {
    let lines = this.#linesByLast.get(last);
    if (!lines) this.#linesByLast.set(last, lines = this.lines.filter((line) => (line.last ?? last) === last));
    return lines;
  }

  #folded(text: string): string {
    return this.ignoreCase ? text.replace(/[A-Z]+/g, (run) => run.toLowerCase()) : text;
  }
}

function parseLine(line: string): Line | undefined {
  if (line.startsWith("#")) return undefined;
  const ignores = !line.startsWith("!");
  const trimmed = withoutTrailingSpaces(ignores ? line : line.slice(1));
  const foldersOnly = trimmed.endsWith("/");
  const pattern = foldersOnly ? trimmed.slice(0, -1) : trimmed;
  if (pattern === "") return undefined;
  // The last name is a cheap test, which spares nearly every entry the test of its whole path.
  const name = compileName(pattern.slice(pattern.lastIndexOf("/") + 1));
  return {
    ignores,
    foldersOnly,
    last: /[^*?\]]$/.exec(pattern)?.[0],
    name,
    path: pattern.includes("/") ? compilePath(pattern.replace(/^\//, "")) : undefined,
  };
}

function withoutTrailingSpaces(line: string): string {
  let end = 0;
  for (let at = 0; at < line.length; at++) {
    if (line[at] === "\\") end = ++at + 1;
    else if (line[at] !== " ") end = at + 1;
  }
  return line.slice(0, end);
}
