// Searches of the tree, timed against the bundled ripgrep. Every answer is checked against ripgrep's.
import assert from "node:assert/strict";
import type { Client, Reply } from "./client.ts";
import { type Queries, queriesFor } from "./queries.ts";
import type { Row } from "./row.ts";
import { smallRead } from "./small_rows.ts";
import type { Stage } from "./stage.ts";
import { interleave, type Trial, trial } from "./timing.ts";
import { hitsOf, linesOf, type Tree } from "./tree.ts";

const WITHOUT_RIPGREP = ["--ripgrep=off"];
const FIRST_PAGE = 50;

/** One search, as each side makes it. */
interface Search {
  ours(client: Client): Trial;
  ripgrep: Trial;
}
export type Kind = (tree: Tree, queries: Queries) => Promise<Search>;

export function found({ structuredContent }: Reply): string[] {
  const matches = (structuredContent?.matches ?? []) as { path: string; line?: number }[];
  return matches.map(({ path, line }) => line === undefined ? path : `${path}:${line}`);
}

/** `page` limits our search to so many hits. ripgrep always runs to its end. */
async function search(
  args: object,
  ripgrep: () => Promise<Uint8Array>,
  parse: (output: Uint8Array) => string[],
  page?: number,
): Promise<Search> {
  const output = await ripgrep();
  const expected = new Set(parse(output));
  const check = (reply: Reply): void => {
    assert.deepEqual(found(reply).filter((hit) => !expected.has(hit)), [], "ripgrep does not find some of our hits.");
    const [count, wanted] = [new Set(found(reply)).size, Math.min(page ?? Infinity, expected.size)];
    assert.equal(count, wanted, `We find ${count} hits, and should find ${wanted}.`);
  };
  return {
    ours: (client) => trial(() => client.call("search_files", { ...args, max_results: page }), check),
    ripgrep: trial(ripgrep, (again) => assert.equal(again.length, output.length)),
  };
}

function contents(query: keyof Queries, page?: number): Kind {
  return (tree, { [query]: pattern }) =>
    search({ pattern, include_content: true }, () => tree.grep(pattern), hitsOf, page);
}

export const names: Kind = (tree, { glob }) =>
  search({ pattern: glob, type: "file" }, () => tree.search(["--files", `--glob=${glob}`]), linesOf);
export const rareWord = contents("rareWord");
export const regex = contents("regex");
export const commonWord = contents("commonWord", FIRST_PAGE);
/** Any tree will do: the cost is in ruling files out, whether or not one holds the word. */
const chineseWord: Kind = (tree, queries) => rareWord(tree, { ...queries, rareWord: "自旋锁" });

export async function prepared(stage: Stage, kind: Kind, tree?: Tree): Promise<Search> {
  const whole = await stage.tree();
  return await kind(tree ?? whole, await queriesFor(whole));
}

async function serving(stage: Stage, flags: string[], tree?: Tree): Promise<Client> {
  return await stage.ours(["--index=off", ...flags, `--read-root=${(tree ?? await stage.tree()).root}`]);
}

function againstRipgrep(kind: Kind, rounds: number, flags: string[] = []): Row["measure"] {
  return async (stage) => {
    const { ours, ripgrep } = await prepared(stage, kind);
    await using client = await serving(stage, flags);
    return await interleave(rounds, ours(client), ripgrep);
  };
}

/** Checks that time grows linearly: compares the whole tree with a tenth of it, scaled up by `size`. */
function growth(kind: Kind, size: (tree: Tree) => number): Row["measure"] {
  return async (stage) => {
    const [whole, tenth] = [await stage.tree(), await stage.tenthOfTree()];
    const [inWhole, inTenth] = [await prepared(stage, kind), await prepared(stage, kind, tenth)];
    await using large = await serving(stage, []);
    await using small = await serving(stage, [], tenth);
    const { ours, base } = await interleave(5, inWhole.ours(large), inTenth.ours(small));
    return { ours, base: base * size(whole) / size(tenth) };
  };
}

/** The slowest of the reads sent one after another for as long as a search runs, with ripgrep and without. */
async function readDuringSearch(stage: Stage): ReturnType<Row["measure"]> {
  const { ours } = await prepared(stage, rareWord);
  let slowest = 0;
  for (const flags of [[], WITHOUT_RIPGREP]) {
    const root = stage.folder();
    await using client = await stage.ours(["--index=off", ...flags, (await stage.tree()).root, root, "--readonly"]);
    const read = smallRead(client, root);
    await read();
    let searching = true;
    const keepReading = async (): Promise<void> => {
      while (searching) {
        slowest = Math.max(slowest, await read());
        await new Promise((resolve) => setTimeout(resolve, 10));
      }
    };
    const search = ours(client)().finally(() => {
      searching = false;
    });
    await Promise.all([search, keepReading()]);
  }
  return { ours: slowest };
}

async function treeMemory(stage: Stage): ReturnType<Row["measure"]> {
  const searches = await Promise.all([names, rareWord, regex].map((kind) => prepared(stage, kind)));
  let peak = 0;
  for (const flags of [[], WITHOUT_RIPGREP]) {
    await using client = await serving(stage, flags);
    for (const { ours } of searches) await ours(client)();
    peak = Math.max(peak, client.peakMegabytes());
  }
  return { ours: peak };
}

const scaled = "a tenth's time, scaled up";

export const SEARCH_ROWS: readonly Row[] = [
  { id: "name", work: "Name search", limit: 3, against: "`rg --files -g`", measure: againstRipgrep(names, 7) },
  { id: "rare", work: "Rare word", limit: 1.6, against: "rg", measure: againstRipgrep(rareWord, 15) },
  { id: "regex", work: "Regex with a literal in it", limit: 1.7, against: "rg", measure: againstRipgrep(regex, 9) },
  {
    id: "not-ascii",
    work: "A word that is not ASCII",
    limit: 5,
    against: "rg",
    measure: againstRipgrep(chineseWord, 5),
  },
  {
    id: "common",
    work: "First 50 hits of a common word",
    limit: 0.2,
    against: "rg's whole run",
    measure: againstRipgrep(commonWord, 3),
  },
  {
    id: "no-ripgrep",
    work: "Rare word, `--ripgrep=off`",
    limit: 5,
    against: "rg",
    measure: againstRipgrep(rareWord, 5, WITHOUT_RIPGREP),
  },
  { id: "busy", work: "Slowest read during a search", limit: 100, measure: readDuringSearch },
  { id: "memory-tree", work: "Peak memory, the whole tree", limit: 400, unit: "MB", measure: treeMemory },
  {
    id: "growth-name",
    work: "Growth of a name search",
    limit: 1,
    against: scaled,
    measure: growth(names, (tree) => tree.files.length),
  },
  {
    id: "growth-word",
    work: "Growth of a word search",
    limit: 1,
    against: scaled,
    measure: growth(rareWord, (tree) => tree.bytes()),
  },
];
