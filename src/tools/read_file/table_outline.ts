// The outline of a table: its separator, columns, number of rows and commonest values.
import { counted } from "../../base/wording.ts";
import type { OpenFile, Text } from "../../files/open_file.ts";
import { textBlocks } from "../../files/text_blocks.ts";
import { jsonSize } from "../../text/clip.ts";
import { spanOfLines } from "../../text/edit/within_lines.ts";
import { lineNumbersAt } from "../../text/positions.ts";
import { type Layout, layoutOf, quoted } from "../../text/table/layout.ts";
import { surveyTable } from "../../text/table/tasks.ts";
import { compute } from "../../threads/compute.ts";
import type { Job } from "../../threads/job.ts";
import type { Outline } from "./outline.ts";

/** Values are counted in the first rows, up to about this many fields or bytes. Rows are counted to the end. */
const SAMPLE = { fields: 500_000, bytes: 16 * 1024 ** 2 };
const VALUES_SHOWN = 5;

interface Totals {
  layout: Layout;
  rows: number;
  sampled: number;
  values: Map<string, number>[];
  faults: string[];
}

/** `skip` is the number of columns to leave out, for paging. */
export async function tableOutline(
  file: OpenFile,
  text: Text,
  skip: number,
  budget: number,
  job: Job,
): Promise<Outline> {
  const totals = await survey(file, text, job);
  if (!totals?.layout.columns.length) return { content: "", truncated: false, note: "The table has no whole row." };
  const { layout: { separator, columns, headerLine }, rows, sampled, values, faults } = totals;
  const size = `${counted(columns.length, "column")}, ${counted(rows, "row")}`;
  let content = `${size}; separator ${JSON.stringify(separator)}; header on line ${headerLine}\n`;
  const note = [...faults, ...sampled < rows ? [`Values are counted in the first ${sampled} rows.`] : []].join(" ");
  let next = skip;
  for (; next < columns.length; next++) {
    const line = `${next + 1} ${quoted(columns[next])}: ${describe(values[next])}\n`;
    if (next > skip && jsonSize(content + line + note) > budget) break;
    content += line;
  }
  const truncated = next < columns.length;
  const paging = truncated && { hidden_count: columns.length - next, continuation: { offset: next } };
  return { content, truncated, ...paging, note: note || undefined };
}

function describe(counts: Map<string, number>): string {
  const commonest = [...counts].sort(([, a], [, b]) => b - a).slice(0, VALUES_SHOWN);
  return [`${counts.size} distinct`, ...commonest.map(([value, count]) => `${quoted(value)} ×${count}`)].join(", ");
}

async function survey(file: OpenFile, format: Text, job: Job): Promise<Totals | undefined> {
  let totals: Totals | undefined;
  let bytes = 0;
  let firstRagged: number | undefined;
  let raggedRows = 0;
  for await (const { document, firstLine, isLast, leaveFrom } of textBlocks(file, format)) {
    const { text } = document;
    const layout = totals?.layout ?? layoutOf(text, file.path.shown);
    const { separator, columns: { length: width } } = layout;
    totals ??= { layout, rows: 0, sampled: 0, values: layout.columns.map(() => new Map()), faults: [] };
    const from = spanOfLines(text, { first: layout.firstRowLine - firstLine + 1, last: Infinity }).start;
    const sample = bytes < SAMPLE.bytes && totals.sampled * width < SAMPLE.fields ? Infinity : 0;
    const found = await compute(job, surveyTable, { text, separator, width, from, sample });
    const lineOf = (offset: number): number => firstLine - 1 + lineNumbersAt(text, [offset])[0];
    bytes += document.bytes.length;
    totals.rows += found.rows;
    totals.sampled += found.sampled;
    for (const [column, counts] of totals.values.entries()) {
      for (const [value, count] of found.values[column]) counts.set(value, (counts.get(value) ?? 0) + count);
    }
    raggedRows += found.ragged.length;
    if (found.ragged.length > 0) firstRagged ??= lineOf(found.ragged[0]);
    if (found.openAt === undefined) continue;
    if (!isLast) leaveFrom(found.openAt);
    else {totals.faults.push(
        `A quote in the row on line ${lineOf(found.openAt)} is never closed, so counting ends there.`,
      );}
  }
  if (firstRagged) totals?.faults.push(`Rows with another number of fields: ${raggedRows}, from line ${firstRagged}.`);
  return totals;
}
