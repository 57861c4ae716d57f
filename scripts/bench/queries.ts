// Picks the search patterns from the tree itself, so that any tree works. The same tree always gives the same patterns.
import { basename, join } from "node:path";
import { hitsOf, type Tree } from "./tree.ts";

export interface Queries {
  glob: string;
  rareWord: string;
  /** It matches wherever `rareWord` does. */
  regex: string;
  commonWord: string;
}

const SAMPLED_FILES = 200;
/** Every hit of a rare word must fit in one page. */
const MOST_RARE_HITS = 100;

const picked = new WeakMap<Tree, Promise<Queries>>();

export function queriesFor(tree: Tree): Promise<Queries> {
  if (!picked.has(tree)) picked.set(tree, pick(tree));
  return picked.get(tree)!;
}

async function pick(tree: Tree): Promise<Queries> {
  const step = Math.ceil(tree.files.length / SAMPLED_FILES);
  const sample = tree.files.filter((_, index) => index % step === 0)
    .map((file) => ({ file, text: Deno.readTextFileSync(join(tree.root, file)) }))
    .filter(({ text }) => !text.includes("\0"));
  const words = sample.flatMap(({ text }) => [...new Set(text.match(/\b[a-z]{6,}\b/g))]);
  const [common] = [...Map.groupBy(words, (word) => word)].sort((a, b) => b[1].length - a[1].length);

  for (const { file, text } of sample.slice(sample.length >> 1)) {
    const [rareWord] = /\b[a-z]\w{15,30}\b/.exec(text) ?? [];
    const [stem] = /[a-z\d_]{6,}/i.exec(basename(file)) ?? [];
    if (!common || !rareWord || !stem) continue;
    if (tree.files.filter((other) => basename(other).includes(stem)).length > MOST_RARE_HITS) continue;
    const regex = String.raw`\w+${rareWord.slice(2, -2)}[A-Za-z0-9_]{2,}`;
    if (hitsOf(await tree.grep(regex)).length > MOST_RARE_HITS) continue;
    const queries = { glob: `*${stem}*.*`, rareWord, regex, commonWord: common[0] };
    console.error(`${tree.files.length} files in ${tree.root}: ${Object.values(queries).join("  ")}`);
    return queries;
  }
  throw new Error(`${tree.root} has too little text to take a rare and a common word from. Name a larger tree.`);
}
