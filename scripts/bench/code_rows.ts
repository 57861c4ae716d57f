// Structural search and the map, on the modules and type declarations of date-fns.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, statSync } from "node:fs";
import { promisify } from "node:util";
import { fetchPackage } from "../fetch_package.ts";
import type { Client } from "./client.ts";
import { astGrep } from "./downloads.ts";
import type { Row } from "./row.ts";
import type { Stage } from "./stage.ts";
import { interleave, type Trial, trial } from "./timing.ts";

const PROJECT = "date-fns@3.6.0";
const RARE_CALL = "getRoundingMethod($A)";

async function project(stage: Stage): Promise<string> {
  const folder = stage.folder();
  let files = 0;
  const filter = (path: string): boolean => {
    if (!/\.(mjs|d\.ts)$/.test(path)) return statSync(path).isDirectory();
    files++;
    return true;
  };
  cpSync(await fetchPackage(PROJECT), folder, { recursive: true, filter });
  assert.ok(files >= 2000, `${PROJECT} gave only ${files} files.`);
  return folder;
}

async function structuralSearch(stage: Stage): ReturnType<Row["measure"]> {
  const [cwd, program] = [await project(stage), await astGrep()];
  const theirs = async (): Promise<string[]> => {
    const { stdout } = await promisify(execFile)(program, ["run", "-p", RARE_CALL, "--json=compact", "."], { cwd });
    const matches: { file: string; range: { start: { line: number } } }[] = JSON.parse(stdout);
    return matches.map(({ file, range }) => `${file}:${range.start.line + 1}`).sort();
  };
  await using client = await stage.ours([cwd]);
  const ours = async (): Promise<string[]> => {
    const { structuredContent } = await client.call("search_files", { pattern: RARE_CALL, structural: true });
    return (structuredContent?.matches as { path: string; line: number }[]).map(({ path, line }) => `${path}:${line}`);
  };
  const expected = await theirs();
  const check = (found: string[]): void => assert.deepEqual(found.sort(), expected);
  return await interleave(5, trial(ours, check), trial(theirs, check));
}

function map(client: Client): Trial {
  return trial(() => client.call("analyze_code", { action: "map" }), ({ structuredContent }) => {
    assert.equal(structuredContent?.status, "ok");
    assert.match(JSON.stringify(structuredContent?.findings), /toDate/);
  });
}

export const CODE_ROWS: readonly Row[] = [
  {
    id: "structural",
    work: "A structural search for a rare call, in over 2,000 files",
    limit: 3,
    against: "ast-grep",
    measure: structuralSearch,
  },
  {
    id: "map-memory",
    work: "Peak memory for the map of those files",
    limit: 400,
    unit: "MB",
    async measure(stage) {
      await using client = await stage.ours([await project(stage)]);
      await map(client)();
      return { ours: client.peakMegabytes() };
    },
  },
  {
    id: "map-repeat",
    work: "The same map again",
    limit: 0.1,
    against: "the first",
    async measure(stage) {
      await using client = await stage.ours([await project(stage)]);
      const base = await map(client)();
      return { ours: await map(client)(), base };
    },
  },
];
