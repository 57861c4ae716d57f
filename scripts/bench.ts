// Measures a fresh bundle against every speed limit, and exits with 1 if it misses one.
// docs/internals/performance.md has the method.
import { statSync } from "node:fs";
import { cpus } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { messageOf } from "../src/base/errors.ts";
import { BULK_ROWS } from "./bench/bulk_rows.ts";
import { CODE_ROWS } from "./bench/code_rows.ts";
import { REFERENCE, run } from "./bench/downloads.ts";
import { COST_ROWS } from "./bench/cost_rows.ts";
import { DOCUMENT_ROWS } from "./bench/document_rows.ts";
import { EVERYDAY_ROWS } from "./bench/everyday_rows.ts";
import { HISTORY_ROWS } from "./bench/history_rows.ts";
import { INDEX_ROWS } from "./bench/index_rows.ts";
import { LOAD_ROWS } from "./bench/load_rows.ts";
import { PERFORMANCE_PAGE, withFigures } from "./bench/page.ts";
import { judge, type Row, TABLE_HEAD } from "./bench/row.ts";
import { REVIEW_ROWS } from "./bench/review_rows.ts";
import { SEARCH_ROWS } from "./bench/search_rows.ts";
import { SMALL_ROWS } from "./bench/small_rows.ts";
import { Stage } from "./bench/stage.ts";

const ROWS: readonly Row[] = [
  ...SMALL_ROWS,
  ...HISTORY_ROWS,
  ...BULK_ROWS,
  ...EVERYDAY_ROWS,
  ...SEARCH_ROWS,
  ...CODE_ROWS,
  ...INDEX_ROWS,
  ...LOAD_ROWS,
  ...DOCUMENT_ROWS,
  ...COST_ROWS,
  ...REVIEW_ROWS,
];
const IDS = ROWS.map(({ id }) => id);
const USAGE = `Usage: deno task bench [TREE] [--only ROW,...] [--write]
--write puts the figures in docs/internals/performance.md.
Rows: ${IDS.join(", ")}`;

function readRequest(args: string[]): { rows: readonly Row[]; tree?: string; write?: boolean } {
  const options = { only: { type: "string" }, write: { type: "boolean" } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  if (positionals.length > 1) throw new Error("Name one tree at most.");
  // `deno task` moves to the project's folder, and leaves the caller's in INIT_CWD.
  const tree = positionals.length > 0 ? resolve(Deno.env.get("INIT_CWD") ?? ".", positionals[0]) : undefined;
  if (tree && !statSync(tree, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${tree} is not a folder.`);
  const rows = values.only?.split(",").map((name) => {
    const row = ROWS.find(({ id }) => id === name);
    if (!row) throw new Error(`"${name}" is not a row.`);
    return row;
  });
  return { rows: rows ?? ROWS, tree, write: values.write };
}

async function writeFigures(lines: string[]): Promise<void> {
  Deno.writeTextFileSync(PERFORMANCE_PAGE, withFigures(Deno.readTextFileSync(PERFORMANCE_PAGE), IDS, lines));
  await run([Deno.execPath(), "fmt", "--quiet", fileURLToPath(PERFORMANCE_PAGE)]);
}

async function bench({ rows, tree, write }: ReturnType<typeof readRequest>): Promise<number> {
  using stage = new Stage(tree);
  Deno.addSignalListener("SIGINT", () => {
    stage[Symbol.dispose]();
    Deno.exit(130);
  });
  await stage.bundle();
  const machine = `${cpus()[0].model}, ${navigator.hardwareConcurrency} cores, ${Deno.build.os}`;
  console.log(`${machine}; Deno ${Deno.version.deno}; reference ${REFERENCE.version}\n\n${TABLE_HEAD}`);
  let exitCode = 0;
  for (const row of rows) {
    const { line, holds } = await judge(row, stage);
    console.log(line);
    if (write) await writeFigures([line]);
    if (!holds) exitCode = 1;
  }
  return exitCode;
}

try {
  Deno.exit(await bench(readRequest(Deno.args)));
} catch (error) {
  console.error(`${messageOf(error)}\n${USAGE}`);
  Deno.exit(2);
}
