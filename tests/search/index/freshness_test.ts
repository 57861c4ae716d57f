// Changes a tree from outside, and straight after each change compares an indexed server's answer with the plain scan's.
// `deno task test:stale` is the long run.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { scenario } from "../../support/scenario.ts";
import { indexStatus, NO_INDEX, untilReady } from "./status.ts";

const ROUNDS = Number(Deno.env.get("FENCEFS_ROUNDS") ?? 100);
const SEED = Number(Deno.env.get("FENCEFS_SEED") ?? 1);
const ROUNDS_BETWEEN_UPSETS = Math.min(ROUNDS / 5, 400);
/** The changes happen in `work`. The padding makes the tree large enough for `--index=auto`. */
const files = Object.fromEntries([
  ...Array.from({ length: 5000 }, (_, n) => [`padding/${n % 10}/${n}.txt`, ""]),
  ...Array.from({ length: 40 }, (_, n) => [`work/d${n % 4}/e${n % 3}/f${n}.txt`, "word_0000000\n"]),
]);

const entriesIn = (t, wanted) =>
  fs.readdirSync(t.at("work"), { recursive: true, withFileTypes: true }).filter(wanted)
    .map(({ parentPath, name }) => path.join(parentPath, name)).filter((name) => !name.includes("/.git")).sort();
const git = (t, ...args) =>
  execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], { cwd: t.at("work") });

/** Each puts `word` somewhere, or changes where the last word can be found. */
const CHANGES = {
  "a write": ({ file, word }) => fs.writeFileSync(file, `${word}\n`),
  "a write that keeps the size and time"({ file, word }) {
    const { atime, mtime } = fs.statSync(file);
    fs.writeFileSync(file, word, { flag: "r+" });
    fs.utimesSync(file, atime, mtime);
  },
  "a save by rename"({ file, word }) {
    fs.writeFileSync(`${file}~`, `${word}\n`);
    fs.renameSync(`${file}~`, file);
  },
  "UTF-16": ({ file, word }) => fs.writeFileSync(file, Buffer.from(`\ufeff${word}\n`, "utf16le")),
  "a new folder"({ t, file, word }) {
    fs.rmSync(file);
    t.write({ [`work/${word}/inner/f.txt`]: `${word}\n` });
  },
  "a folder's rename"({ t, file, word }) {
    fs.writeFileSync(file, `${word}\n`);
    fs.renameSync(path.dirname(file), t.at(`work/${word}`));
  },
  "a folder made again"({ t, file, word }) {
    fs.renameSync(path.dirname(file), t.at(`work/${word}`));
    fs.mkdirSync(path.dirname(file));
    fs.writeFileSync(file, `${word}\n`);
    fs.rmSync(t.at(`work/${word}/${path.basename(file)}`));
  },
  "new ignore rules"({ t, file, other, word }) {
    fs.writeFileSync(file, `${word}\n`);
    t.write({ "work/.gitignore": `${path.basename(path.dirname(other))}/\n${path.basename(other)}\n` });
  },
};

const UPSETS = {
  "a new hard link"({ t, file, word }) {
    fs.mkdirSync(t.at("work/links"), { recursive: true });
    fs.linkSync(file, t.at(`work/links/${word}`));
    fs.writeFileSync(t.at(`work/links/${word}`), `${word}\n`);
  },
  "a branch switch"({ t, file, word }) {
    const commit = () => [git(t, "add", "-Af"), git(t, "commit", "-qm", "x", "--allow-empty")];
    fs.writeFileSync(file, `${word}\n`);
    commit();
    git(t, "switch", "-qc", word);
    fs.writeFileSync(file, "something else\n");
    commit();
    git(t, "switch", "-q", "-");
  },
  "a burst that overflows the kernel's queue"({ t, file, word }) {
    const size = Number(fs.readFileSync("/proc/sys/fs/inotify/max_queued_events", "utf8"));
    // A stopped server cannot drain the queue. Alternating keeps the kernel from merging the events.
    Deno.kill(t.server.transport.pid, "SIGSTOP");
    for (let n = 0; n <= size; n++) fs.chmodSync(t.at(`padding/${n % 2}/${n % 2}.txt`), 0o644);
    fs.writeFileSync(file, `${word}\n`);
    Deno.kill(t.server.transport.pid, "SIGCONT");
  },
  async "a kill while the index is written, and a change while no server ran"({ t, file, word }) {
    await t.server.kill();
    const [folder] = fs.readdirSync(path.join(t.store, "index")).map((name) => path.join(t.store, "index", name));
    for (const name of fs.readdirSync(folder)) fs.rmSync(path.join(folder, name));
    const doomed = await t.start();
    const { promise: isWriting, resolve } = Promise.withResolvers();
    const watcher = fs.watch(folder, (_, name) => /\.(tmp|segment)$/.test(name) && resolve());
    await t.ok("search_files", { pattern: "*.none" });
    await isWriting;
    await doomed.kill();
    watcher.close();
    CHANGES["a write that keeps the size and time"]({ file, word });
    await t.start();
    await untilReady(t.server);
  },
};

scenario("no outside change gives a stale answer", { files, start: false, ignore: NO_INDEX }, async (t) => {
  git(t, "init", "-q");
  const plain = await t.start({ flags: ["--index=off", "--ripgrep=off"] });
  await untilReady(await t.start());
  const steps = await fc.sample(fc.noBias(fc.tuple(fc.nat(), fc.nat(), fc.nat())), { seed: SEED, numRuns: ROUNDS });
  const wordOf = (round) => `word_${String(round + 1).padStart(7, "0")}`;
  let answeredByIndex = 0;
  for (const [round, [kind, first, second]] of steps.entries()) {
    const isUpset = round > 0 && round % ROUNDS_BETWEEN_UPSETS === 0;
    const kinds = Object.entries(isUpset ? UPSETS : CHANGES);
    const [name, change] = kinds[(isUpset ? round / ROUNDS_BETWEEN_UPSETS : kind) % kinds.length];
    // Lets the index sign what earlier rounds changed.
    if (round % 25 === 10) await sleep(300);
    for (const folder of entriesIn(t, (entry) => entry.isDirectory()).reverse()) {
      if (fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
    }
    const all = entriesIn(t, (entry) => entry.isFile() && entry.name.endsWith(".txt"));
    const [file, other] = [all[first % all.length], all[second % all.length]];
    await change({ t, file, other, word: wordOf(round) });
    const pattern = `${wordOf(round)}|${wordOf(round - 1 - second % 20)}`;
    for (const args of [{ pattern, include_content: true }, { pattern: wordOf(round), include_content: false }]) {
      const { matches } = (await t.ok("search_files", args)).data;
      // The padding is empty, so the plain scan is spared it.
      const expected = await plain.ok("search_files", { ...args, path: "work" });
      assert.deepEqual(matches, expected.data.matches, `round ${round} of seed ${SEED}: ${name}`);
    }
    if ((await indexStatus(t.server)).state === "ready") answeredByIndex++;
    else await untilReady(t.server);
    if (isUpset) fs.rmSync(t.at("work/links"), { recursive: true, force: true });
  }
  assert.ok(answeredByIndex > ROUNDS * 0.8, `the index answered only ${answeredByIndex} rounds`);
});
