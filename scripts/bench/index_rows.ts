// Searches with the index ready, timed against the bundled ripgrep. The rows share one store, so it is built once.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { IndexStatus } from "../../src/threads/index_messages.ts";
import type { Client } from "./client.ts";
import type { Row } from "./row.ts";
import { commonWord, found, type Kind, names, prepared, rareWord, regex } from "./search_rows.ts";
import { smallRead } from "./small_rows.ts";
import type { Stage } from "./stage.ts";
import { interleave, trial } from "./timing.ts";
import { hitsOf } from "./tree.ts";

const SAMPLED_IDENTIFIERS = 300;
const CHINESE_WORD = "内核开发者";

interface Build {
  store: string;
  ms: number;
  slowestRead: number;
  peakMegabytes: number;
}

let build: Promise<Build> | undefined;

async function untilReady(client: Client, meanwhile?: () => Promise<void>): Promise<void> {
  await client.call("search_files", { pattern: "*", max_results: 1 });
  for (;;) {
    const { state, reason } = (await client.call("server_info", {})).structuredContent?.index as IndexStatus;
    assert.notEqual(state, "off", reason);
    if (state === "ready") return;
    await meanwhile?.();
    await sleep(50);
  }
}

function built(stage: Stage): Promise<Build> {
  return build ??= (async () => {
    const [store, root] = [stage.folder(), stage.folder()];
    const searches = [await prepared(stage, names), await prepared(stage, rareWord)];
    await using client = await stage.ours([(await stage.tree()).root, root, "--readonly"], store);
    const read = smallRead(client, root);
    await read();
    let slowestRead = 0;
    const start = performance.now();
    await untilReady(client, async () => {
      slowestRead = Math.max(slowestRead, await read());
    });
    const ms = performance.now() - start;
    for (const { ours } of searches) await ours(client)();
    return { store, ms, slowestRead, peakMegabytes: client.peakMegabytes() };
  })();
}

async function restarted(stage: Stage): Promise<Client> {
  return await stage.ours([(await stage.tree()).root, "--readonly"], (await built(stage)).store);
}

function whenReady(kind: Kind, rounds: number): Row["measure"] {
  return async (stage) => {
    const { ours, ripgrep } = await prepared(stage, kind);
    await using client = await restarted(stage);
    await untilReady(client);
    for (let warming = 0; warming < 10; warming++) await ours(client)();
    return await interleave(rounds, ours(client), ripgrep);
  };
}

const chineseWord: Kind = async (tree) => {
  const hits = hitsOf(await tree.grep(CHINESE_WORD)).length;
  const args = { pattern: CHINESE_WORD, include_content: true, count_only: true };
  return {
    ours: (client) =>
      trial(
        () => client.call("search_files", args),
        (reply) => assert.equal(reply.structuredContent?.match_count, hits),
      ),
    ripgrep: trial(() => tree.grep(CHINESE_WORD), (output) => assert.equal(hitsOf(output).length, hits)),
  };
};

async function ripgrepTime(stage: Stage): Promise<number> {
  const { ripgrep } = await prepared(stage, rareWord);
  return (await interleave(3, ripgrep, () => Promise.resolve(0))).ours;
}

/** Each is the first long name in the second half of a file, and is searched for as an agent would: one page. */
async function sampledIdentifiers(stage: Stage): ReturnType<Row["measure"]> {
  const tree = await stage.tree();
  const step = Math.max(1, Math.floor(tree.files.length / SAMPLED_IDENTIFIERS / 2));
  const identifiers = tree.files.filter((_, index) => index % step === 0).flatMap((file) => {
    const text = Deno.readTextFileSync(join(tree.root, file));
    return text.includes("\0") ? [] : /\b[A-Za-z]\w*_\w{4,}\b/.exec(text.slice(text.length >> 1))?.[0] ?? [];
  });
  await using client = await restarted(stage);
  await untilReady(client);
  const times: number[] = [];
  for (let count = 0; count < SAMPLED_IDENTIFIERS; count++) {
    const pattern = identifiers[Math.floor(count * identifiers.length / SAMPLED_IDENTIFIERS)];
    const search = trial(
      () => client.call("search_files", { pattern, include_content: true, max_results: 50 }),
      (reply) => assert.notEqual(found(reply).length, 0, pattern),
    );
    times.push(await search());
  }
  return { ours: times.sort((a, b) => a - b)[SAMPLED_IDENTIFIERS * 0.9], base: await ripgrepTime(stage) };
}

async function afterRestart(stage: Stage): ReturnType<Row["measure"]> {
  const { ours, ripgrep } = await prepared(stage, rareWord);
  return await interleave(3, async () => {
    await using client = await restarted(stage);
    return await ours(client)();
  }, ripgrep);
}

async function sizeOnDisk(stage: Stage): ReturnType<Row["measure"]> {
  const folder = join((await built(stage)).store, "index");
  const sizes = readdirSync(folder, { recursive: true }).map((name) => Deno.statSync(join(folder, `${name}`)).size);
  return { ours: sizes.reduce((sum, size) => sum + size) / 1e6, base: (await stage.tree()).bytes() / 1e6 };
}

function row(id: string, work: string, limit: number, against: string | undefined, measure: Row["measure"]): Row {
  return { id: `index-${id}`, work: `With the index: ${work}`, limit, against, measure };
}

export const INDEX_ROWS: readonly Row[] = [
  row("build", "building it", 40, "rg", async (stage) => ({
    ours: (await built(stage)).ms,
    base: await ripgrepTime(stage),
  })),
  row("busy", "slowest read while it is built", 100, undefined, async (stage) => ({
    ours: (await built(stage)).slowestRead,
  })),
  {
    ...row("memory", "peak memory", 400, undefined, async (s) => ({ ours: (await built(s)).peakMegabytes })),
    unit: "MB",
  },
  { ...row("size", "size on disk", 0.15, "the text", sizeOnDisk), unit: "MB" },
  row("rare", "rare word", 0.1, "rg", whenReady(rareWord, 7)),
  row("regex", "regex with a literal in it", 0.1, "rg", whenReady(regex, 7)),
  row("chinese", "Chinese word", 0.1, "rg", whenReady(chineseWord, 7)),
  row("name", "name search", 0.2, "`rg --files -g`", whenReady(names, 7)),
  row("common", "first 50 hits of a common word", 0.02, "rg's whole run", whenReady(commonWord, 3)),
  row("sampled", "300 identifiers, 90th percentile", 0.1, "rg", sampledIdentifiers),
  row("restart", "first search after a restart", 2.5, "rg", afterRestart),
];
