// Small, frequent calls, compared with the reference server.
import assert from "node:assert/strict";
import { join } from "node:path";
import type { Client } from "./client.ts";
import type { Row } from "./row.ts";
import type { Stage } from "./stage.ts";
import { interleave, type Trial, trial } from "./timing.ts";

const LINE_BYTES = 64;
const TAIL_LINES = 40;
const SMALL_TEXT = numberedLines(4 * 1024);

/** How one of the two servers spells a read and an edit. */
interface Dialect {
  read: string;
  edit(path: string, oldText: string, newText: string): object;
}
const OURS: Dialect = { read: "read_file", edit: (path, old_text, new_text) => ({ path, old_text, new_text }) };
const REFERENCE: Dialect = {
  read: "read_text_file",
  edit: (path, oldText, newText) => ({ path, edits: [{ oldText, newText }] }),
};

/** Writes the files that it needs in `root`, and gives the trial. */
type Work = (client: Client, root: string, dialect: Dialect) => Trial;

function numberedLines(bytes: number): string {
  const line = (index: number): string => `line ${index} of a plain text file `.padEnd(LINE_BYTES - 1, ".") + "\n";
  return Array.from({ length: bytes / LINE_BYTES }, (_, index) => line(index)).join("");
}

export function smallRead(client: Client, root: string, { read }: Dialect = OURS): Trial {
  const path = join(root, "small.txt");
  Deno.writeTextFileSync(path, SMALL_TEXT);
  return trial(() => client.call(read, { path }), ({ content }) => assert.equal(content[0].text, SMALL_TEXT));
}

/** Each edit writes new text, since the journal would not store a text that it already has. */
export function edit(client: Client, root: string, dialect: Dialect = OURS): Trial {
  const path = join(root, "edited.txt");
  const half = numberedLines(10 * 1024);
  let marker = crypto.randomUUID();
  const text = (): string => `${half}${marker}\n${half}`;
  Deno.writeTextFileSync(path, text());
  return trial(
    () => {
      const oldMarker = marker;
      marker = crypto.randomUUID();
      return client.call("edit_file", dialect.edit(path, oldMarker, marker));
    },
    () => assert.equal(Deno.readTextFileSync(path), text()),
  );
}

const tail: Work = (client, root, { read }) => {
  const path = join(root, "large.log");
  const megabyte = numberedLines(1024 ** 2);
  for (let count = 0; count < 200; count++) Deno.writeTextFileSync(path, megabyte, { append: true });
  // The reference counts the empty text after the last line end as a line.
  const shared = megabyte.slice(-(TAIL_LINES - 1) * LINE_BYTES).trim();
  return trial(() => client.call(read, { path, tail: TAIL_LINES }), ({ content: [{ text = "" }] }) => {
    assert.ok(text.trim().endsWith(shared) && text.length <= TAIL_LINES * LINE_BYTES, `Not the tail: ${text}`);
  });
};

async function onePair(stage: Stage, work: Work, rounds: number): Promise<{ ours: number; base: number }> {
  const [ourRoot, theirRoot] = [stage.folder(), stage.folder()];
  await using ours = await stage.ours([ourRoot]);
  await using theirs = await stage.reference(theirRoot);
  return await interleave(rounds, work(ours, ourRoot, OURS), work(theirs, theirRoot, REFERENCE));
}

/** Gives the median of several pairs of servers, since one process can stay 5% faster than an identical one. */
function againstReference(work: Work, rounds: number, pairs = 5): Row["measure"] {
  return async (stage) => {
    const results = [];
    while (results.length < pairs) results.push(await onePair(stage, work, rounds));
    return results.sort((a, b) => a.ours / a.base - b.ours / b.base)[pairs >> 1];
  };
}

/** Times a start as a real client makes it: the handshake, the list of tools, then a call. The store already has history. */
async function starts(stage: Stage): ReturnType<Row["measure"]> {
  const root = stage.folder();
  const path = join(root, "small.txt");
  Deno.writeTextFileSync(path, SMALL_TEXT);
  await onePair(stage, edit, 1);
  const start = (launch: () => Promise<Client>, { read }: Dialect): Trial => async () => {
    const began = performance.now();
    await using client = await launch();
    await client.request("tools/list", {});
    const { content } = await client.call(read, { path });
    const elapsed = performance.now() - began;
    assert.equal(content[0].text, SMALL_TEXT);
    return elapsed;
  };
  return await interleave(31, start(() => stage.ours([root]), OURS), start(() => stage.reference(root), REFERENCE));
}

async function smallCallsMemory(stage: Stage): ReturnType<Row["measure"]> {
  const root = stage.folder();
  await using client = await stage.ours([root]);
  await client.request("tools/list", {});
  const trials = [smallRead, edit, tail].map((work) => work(client, root, OURS));
  for (let round = 0; round < 300; round++) for (const run of trials) await run();
  return { ours: client.peakMegabytes() };
}

const against = "reference";

export const SMALL_ROWS: readonly Row[] = [
  { id: "start", work: "Start to first read", limit: 0.85, against, measure: starts },
  { id: "read", work: "Read 4 KB", limit: 1.8, against, measure: againstReference(smallRead, 1000) },
  { id: "edit", work: "Edit 20 KB, journalled and synced", limit: 2.5, against, measure: againstReference(edit, 300) },
  { id: "tail", work: "Last 40 lines of a 200 MB log", limit: 2, against, measure: againstReference(tail, 500, 1) },
  { id: "memory-small", work: "Peak memory, small calls", limit: 200, unit: "MB", measure: smallCallsMemory },
];
