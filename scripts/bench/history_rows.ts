// Whether a long history slows anything down.
import assert from "node:assert/strict";
import { join } from "node:path";
import type { Client } from "./client.ts";
import type { Row } from "./row.ts";
import { edit } from "./small_rows.ts";
import type { Stage } from "./stage.ts";
import { interleave, type Trial, trial } from "./timing.ts";

const CHANGES = { long: 20_000, short: 200 };
const FILES = 50;
const PAGE = 20;
/** A long history should cost nothing. The margin allows for noise between two processes. */
const LIMIT = 1.2;

/** A root, and a store of its own that holds the root's history. */
export interface Project {
  root: string;
  store: string;
}

const projects = new WeakMap<Stage, Promise<Project[]>>();

/** The long and the short project. They are filled once, by real calls. */
export function projectsOf(stage: Stage): Promise<Project[]> {
  if (!projects.has(stage)) projects.set(stage, Promise.all(Object.values(CHANGES).map((count) => fill(stage, count))));
  return projects.get(stage)!;
}

async function fill(stage: Stage, changes: number): Promise<Project> {
  const [root, store] = [stage.folder(), stage.folder()];
  await using client = await stage.ours([root], store);
  for (let count = 0; count < changes; count++) {
    await client.call("write_file", { path: join(root, `${count % FILES}.txt`), content: `version ${count}\n` });
  }
  return { root, store };
}

function list(client: Client, action: string): Trial {
  return trial(
    () => client.call("backup", { action, limit: PAGE }),
    ({ structuredContent }) => assert.equal((structuredContent?.changes as unknown[]).length, PAGE),
  );
}

function inServers(work: (client: Client, root: string) => Trial, rounds: number): Row["measure"] {
  return async (stage) => {
    const [long, short] = await projectsOf(stage);
    await using ours = await stage.ours([long.root], long.store);
    await using base = await stage.ours([short.root], short.store);
    return await interleave(rounds, work(ours, long.root), work(base, short.root));
  };
}

async function logCommand(stage: Stage): ReturnType<Row["measure"]> {
  const [long, short] = (await projectsOf(stage)).map(({ root, store }) =>
    trial(
      () => stage.command(["log", `--root=${root}`, `--limit=${PAGE}`], store),
      (output) => assert.equal(output.match(/write_file/g)?.length, PAGE, output),
    )
  );
  return await interleave(15, long, short);
}

const compared = { limit: LIMIT, against: "with 200" };

/** The edit comes last, since it adds to both histories. */
export const HISTORY_ROWS: readonly Row[] = [
  { id: "history-log", work: "`fencefs log` with 20,000 changes", ...compared, measure: logCommand },
  {
    id: "history-list",
    work: "`backup list` with 20,000 changes",
    ...compared,
    measure: inServers((client) => list(client, "list"), 200),
  },
  {
    id: "history-chain",
    work: "`backup undo_chain` with 20,000 changes",
    ...compared,
    measure: inServers((client) => list(client, "undo_chain"), 200),
  },
  { id: "history-edit", work: "Edit 20 KB with 20,000 changes", ...compared, measure: inServers(edit, 100) },
];
