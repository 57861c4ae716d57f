import { Buffer } from "node:buffer";
import { type IgnoreLine, parseIgnoreLines } from "../../text/glob/gitignore.ts";

/** The ignore files in force in one folder: a file's own lines, over those of the files before and above it. */
export class IgnoreRules {
  readonly #linesByLast = new Map<string, readonly IgnoreLine[]>();

  private constructor(
    private readonly lines: readonly IgnoreLine[],
    /** The number of names from the root, or the top of its repository, down to the file's folder. */
    private readonly depth: number,
    private readonly ignoreCase: boolean,
    private readonly weaker?: IgnoreRules,
    /** Git itself reads the file, so it stops at a nested repository. */
    private readonly isGits = false,
  ) {}

  static none(ignoreCase: boolean): IgnoreRules {
    return new IgnoreRules([], 0, ignoreCase);
  }

  /** These rules with one more file, which wins over them. */
  with(file: Uint8Array, depth: number, { isGits = false } = {}): IgnoreRules {
    const text = Buffer.from(file).toString("latin1").replace(/^\xef\xbb\xbf/, "");
    const lines = parseIgnoreLines(this.#folded(text).split(/\r?\n|\r$/));
    return new IgnoreRules(lines, depth, this.ignoreCase, this, isGits);
  }

  /** These rules as they reach into a nested repository. */
  withoutGits(): IgnoreRules {
    const weaker = this.weaker?.withoutGits();
    return this.isGits ? weaker! : new IgnoreRules(this.lines, this.depth, this.ignoreCase, weaker);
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
    for (const line of this.#linesFor(name[name.length - 1])) {
      if (line.matches(folder, this.depth, name, isFolder)) return line.ignores;
    }
    return this.weaker !== undefined && this.weaker.#decide(folder, name, isFolder);
  }

  /** The lines that can match a name that ends in `last`. */
  #linesFor(last: string): readonly IgnoreLine[] {
    const known = this.#linesByLast.get(last);
    if (known) return known;
    const lines = this.lines.filter((line) => (line.lastCharacter ?? last) === last);
    this.#linesByLast.set(last, lines);
    return lines;
  }

  #folded(text: string): string {
    return this.ignoreCase ? text.replace(/[A-Z]+/g, (run) => run.toLowerCase()) : text;
  }
}
