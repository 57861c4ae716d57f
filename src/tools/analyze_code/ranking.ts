// Ranks definitions by how many other files use them. It goes by spelling, so it asks for some sign of an import.
import type { Definition } from "../../code/definitions/definition.ts";

export interface FileSummary {
  path: string;
  definitions: Definition[];
  /** Its distinct words, between spaces. */
  words: string;
  /** The same, of its imports alone. */
  imports: string;
}

export interface Ranked {
  path: string;
  definition: Definition;
  score: number;
}

/** In these, a folder's files use each other's names with no import. */
const SHARES_FOLDER = /\.(go|java|kts?|cs|c|cc|cpp|h|hpp)$/;
const NAMED_BY_FOLDER = /^(index|mod|lib|__init__)$/;
const TEST_FILE = /(^|\/)(tests?|__tests__|spec)\/|[._](test|spec)\.\w+$|(^|\/)test_[^/]+$/;
/** A name that more files define tells nothing. */
const MOST_DEFINERS = 20;

interface Definer {
  file: FileSummary;
  folder: string;
  /** A word that an import of the file would hold. */
  module: string;
  uses: number;
}

function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

function moduleOf(path: string): string {
  const [name, folder = ""] = path.split("/").reverse();
  const stem = name.split(".")[0];
  const module = NAMED_BY_FOLDER.test(stem) || name.endsWith(".go") ? folder : stem;
  return module.split(/\W/).sort((a, b) => b.length - a.length)[0];
}

/** Best first. A member never ranks above the definition that holds it. */
export function rank(files: readonly FileSummary[]): Ranked[] {
  const definers = new Map<string, Definer[]>();
  for (const file of files) {
    const place = { file, folder: folderOf(file.path), module: moduleOf(file.path) };
    for (const name of new Set(file.definitions.map(({ name }) => name))) {
      if (!definers.has(name)) definers.set(name, []);
      definers.get(name)!.push({ ...place, uses: 0 });
    }
  }
  for (const file of files) countUses(file, definers);
  return files.flatMap((file) => {
    let ceiling = 0;
    return file.definitions.map((definition) => {
      const all = definers.get(definition.name)!;
      const uses = all.length > MOST_DEFINERS ? 0 : all.find((definer) => definer.file === file)!.uses;
      const own = TEST_FILE.test(file.path) ? uses / 10 : uses;
      if (definition.depth === 0) ceiling = own;
      return { path: file.path, definition, score: definition.depth === 0 ? own : Math.min(own, ceiling) / 2 };
    });
  }).sort((a, b) => b.score - a.score || a.definition.depth - b.definition.depth);
}

function countUses(file: FileSummary, definers: ReadonlyMap<string, Definer[]>): void {
  const imports = new Set(file.imports.split(" "));
  const folder = SHARES_FOLDER.test(file.path) ? folderOf(file.path) : undefined;
  for (const word of file.words.split(" ")) {
    const all = definers.get(word);
    if (!all || all.length > MOST_DEFINERS || all.some((definer) => definer.file === file)) continue;
    const imported = all.filter((definer) => imports.has(definer.module) || definer.folder === folder);
    // A compound name is seldom a coincidence, and may have come through an index file.
    const weight = imported.length > 0 ? 1 : /[a-z][A-Z]|\w_\w|^[A-Z]/.test(word) ? 0.5 : 0;
    const credited = imported.length > 0 ? imported : all;
    for (const definer of credited) definer.uses += weight / credited.length;
  }
}
