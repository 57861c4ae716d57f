// Reading and searching documents. Each timed call goes to a new server, so that no cached text helps it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { docx, paragraph, pdf, xlsx } from "../sample_documents.ts";
import { octaveManual } from "./downloads.ts";
import type { Row } from "./row.ts";
import type { Stage } from "./stage.ts";
import { interleave, trial } from "./timing.ts";

const numbers = (count: number): number[] => Array.from({ length: count }, (_, index) => index + 1);
const prose = (count: number, seed: number): string[] =>
  numbers(count).map((line) =>
    `Line ${line} of text ${seed} says that the quick brown fox jumps over the lazy dog again`
  );

function sheet(rows: number, seed = 0): Uint8Array {
  const cells = (row: number): string => numbers(5).map((column) => `<c><v>${row * column + seed}</v></c>`).join("");
  return xlsx(`<sheetData>${numbers(rows).map((row) => `<row r="${row}">${cells(row)}</row>`).join("")}</sheetData>`);
}

function folderWith(stage: Stage, files: [string, Uint8Array][]): string {
  const root = stage.folder();
  for (const [name, bytes] of files) Deno.writeFileSync(join(root, name), bytes);
  return root;
}

/** Times the same call `rounds` times, after a first PDF has loaded the reader. */
async function timeCalls(
  stage: Stage,
  root: string,
  [tool, args]: [string, Record<string, unknown>],
  expected: RegExp,
  rounds = 1,
): Promise<{ times: number[]; megabytes: number }> {
  Deno.writeFileSync(join(root, "first.pdf"), pdf([["first"]]));
  await using client = await stage.ours([root]);
  await client.call("read_file", { path: "first.pdf" });
  const call = trial(() => client.call(tool, args), (reply) => assert.match(JSON.stringify(reply), expected));
  const times: number[] = [];
  while (times.length < rounds) times.push(await call());
  return { times, megabytes: client.peakMegabytes() };
}

interface LongPdf {
  id: string;
  name: string;
  bytes(): Promise<Uint8Array>;
  onPage1000: RegExp;
  onLastPage: RegExp;
}

const MANUAL: LongPdf = {
  id: "pdf",
  name: "a typeset manual of 1,158 pages",
  bytes: async () => await Deno.readFile(await octaveManual()),
  onPage1000: /The numeric group id/,
  onLastPage: /uitoolbar visible/,
};

/** The best case for `pdftotext`: one built-in font, with no kerning and no compression. */
const PLAIN: LongPdf = {
  id: "pdf-plain",
  name: "a generated PDF of 1,000 plain pages",
  bytes: () => Promise.resolve(pdf(numbers(1000).map((page) => prose(45, page)))),
  onPage1000: /of text 1000 says/,
  onLastPage: /of text 1000 says/,
};

function pdfRows({ id, name, bytes, onPage1000, onLastPage }: LongPdf): Row[] {
  const reading = (args: Record<string, unknown>, expected: RegExp): Row["measure"] => async (stage) => {
    const root = folderWith(stage, [["a.pdf", await bytes()]]);
    const ours = async (): Promise<number> =>
      (await timeCalls(stage, root, ["read_file", { path: "a.pdf", ...args }], expected)).times[0];
    const peer = new Deno.Command("pdftotext", { args: [join(root, "a.pdf"), "-"] });
    return await interleave(3, ours, trial(() => peer.output(), ({ success }) => assert.ok(success)));
  };
  return [
    { id: `${id}-page`, work: `One page of ${name}`, limit: 0.1, measure: reading({ pages: "1000" }, onPage1000) },
    { id: `${id}-whole`, work: `All the text of ${name}`, limit: 2, measure: reading({ tail: 5 }, onLastPage) },
  ].map((row) => ({ ...row, against: "pdftotext" }));
}

function searchMixed(stage: Stage): ReturnType<typeof timeCalls> {
  const files = numbers(1000).map((seed): [string, Uint8Array] => {
    if (seed % 3 === 0) return [`${seed}.pdf`, pdf(numbers(5).map(() => prose(45, seed)))];
    if (seed % 3 === 1) return [`${seed}.docx`, docx(prose(200, seed).map((line) => paragraph(line)).join(""))];
    return [`${seed}.xlsx`, sheet(200, seed)];
  });
  const args = { pattern: "Line 7 of text 999 ", include_content: true };
  return timeCalls(stage, folderWith(stage, files), ["search_files", args], /"match_count":5/, 2);
}

function lastRows(stage: Stage, rows: number): ReturnType<typeof timeCalls> {
  const args = { path: "a.xlsx", range: `A${rows - 49}:D${rows}` };
  return timeCalls(stage, folderWith(stage, [["a.xlsx", sheet(rows)]]), ["read_file", args], new RegExp(`A${rows}: `));
}

export const DOCUMENT_ROWS: Row[] = [
  ...pdfRows(MANUAL),
  ...pdfRows(PLAIN),
  {
    id: "documents-memory",
    work: "Peak memory in a search of 1,000 documents",
    limit: 400,
    unit: "MB",
    measure: async (stage) => ({ ours: (await searchMixed(stage)).megabytes }),
  },
  {
    id: "documents-repeat",
    work: "A repeated search of 1,000 documents",
    limit: 0.1,
    against: "the first",
    async measure(stage) {
      const [base, ours] = (await searchMixed(stage)).times;
      return { ours, base };
    },
  },
  {
    id: "sheet-range",
    work: "The last rows of a 100,000-row sheet",
    limit: 12,
    against: "a tenth",
    measure: async (stage) => ({
      ours: (await lastRows(stage, 100_000)).times[0],
      base: (await lastRows(stage, 10_000)).times[0],
    }),
  },
  {
    id: "sheet-memory",
    work: "Peak memory for the last rows of a 100,000-row sheet",
    limit: 10,
    against: "a tenth",
    unit: "MB",
    measure: async (stage) => ({
      ours: (await lastRows(stage, 100_000)).megabytes,
      base: (await lastRows(stage, 10_000)).megabytes,
    }),
  },
];
