// The map action: the definitions that matter most, under their files.
import { Buffer } from "node:buffer";
import { counted, namedList, printable } from "../../base/wording.ts";
import { definitionsOf } from "../../code/definitions/definitions.ts";
import { languageOf } from "../../code/languages.ts";
import { unlessTooCostly } from "../../code/parse.ts";
import { type Selection, skippedNotes } from "../../search/walk/selection.ts";
import { clipChars, jsonSize } from "../../text/clip.ts";
import { sha256 } from "../../text/hash.ts";
import { resultBudget } from "../../toolkit/page.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import type { Source } from "./analysis.ts";
import type { AnalyzeArgs, AnalyzeResult } from "./mod.ts";
import { type FileSummary, rank, type Ranked } from "./ranking.ts";
import { Sources } from "./sources.ts";

const DEFAULT_BYTES = 8000;
const LONGEST_ROW = 200;
const WHOLE_LINE_COMMENT = /^[ \t]*(\/\/|\/?\*|# ).*/gm;
/** A line that starts an import, a quoted module after `from` or `require`, or a line of Go's import block. */
const IMPORT =
  /^[ \t]*(import|from|use|using|require\w*|#include)\b.*|\b(from |require\(|import\()["'].*|^\t(\w+ )?"\S+"$/gm;

type Summary = FileSummary & { hash: string; isParsed: boolean };

/** The last map's files. Each is used again only while its text is the same. */
let remembered = new Map<string, Summary>();

export async function map(args: AnalyzeArgs, selection: Selection, context: ToolContext): Promise<AnalyzeResult> {
  const sources = new Sources(selection, { reads: (name) => languageOf(name) !== undefined }, context);
  const files: Summary[] = [];
  for await (const source of sources.all()) files.push(await summaryOf(source, context));
  remembered = new Map(files.map((file) => [file.path, file]));

  const unparsed = files.filter(({ isParsed }) => !isParsed).map(({ path }) => path);
  const gaps = [...namedList("Too large or slow to parse", unparsed), ...sources.gaps()];
  const passed = [...gaps, ...skippedNotes(selection.walker, sources.stoppedAt)];
  const ranked = rank(files);
  const summary = (shown: number): string =>
    `${shown} of ${counted(ranked.length, "definition")} in ${counted(files.length, "file")}, ranked by name, not by ` +
    `type.${shown < ranked.length ? " For more, raise max_bytes or narrow path." : ""}`;
  const budget = resultBudget(context.settings, [passed, summary(0)]);
  const chosen = fit(ranked, Math.min(args.max_bytes ?? DEFAULT_BYTES, budget), budget);
  const findings = [...Map.groupBy(chosen, ({ path }) => path)].map(([path, all]) => (
    { path, definitions: all.sort((a, b) => a.definition.line - b.definition.line).map(rowOf) }
  ));
  const notes = [summary(chosen.length), ...passed];
  const hidden = ranked.length - chosen.length;
  return {
    status: gaps.length > 0 || sources.stoppedAt ? "partial" : chosen.length > 0 ? "ok" : "empty",
    findings,
    note: notes.join(" "),
    ...hidden > 0 && { truncated: true, hidden_count: hidden },
    textOnly: {
      lines: [...findings.flatMap(({ path, definitions }) => [printable(path), ...definitions]), ...notes],
      notice: [],
    },
  };
}

async function summaryOf({ name, text }: Source, context: ToolContext): Promise<Summary> {
  const hash = sha256(Buffer.from(text));
  const known = remembered.get(name);
  if (known?.hash === hash && known.isParsed) return known;
  const found = await unlessTooCostly(definitionsOf(context, name, text));
  let holdsMembers = false;
  const definitions = (found?.definitions ?? []).filter(({ depth, kind }) => {
    if (depth === 0) holdsMembers = !/function|method|constant|variable/.test(kind);
    return depth === 0 || (holdsMembers && depth <= 2);
  });
  const words = distinctWords(text.replace(WHOLE_LINE_COMMENT, ""));
  const imports = distinctWords(text.match(IMPORT)?.join(" ") ?? "");
  // A slice would keep the whole text in memory.
  return structuredClone({ path: name, hash, isParsed: found !== undefined, definitions, words, imports });
}

function distinctWords(text: string): string {
  return [...new Set(text.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu))].join(" ");
}

/** The best definitions whose text fits in `textBytes`, and whose fields fit in `fieldBytes`. */
function fit(ranked: readonly Ranked[], textBytes: number, fieldBytes: number): Ranked[] {
  const paths = new Set<string>();
  const firstLeftOut = ranked.findIndex((one) => {
    const heading = paths.has(one.path) ? "" : `${printable(one.path)}\n`;
    paths.add(one.path);
    textBytes -= Buffer.byteLength(`${heading}${rowOf(one)}\n`);
    fieldBytes -= jsonSize(rowOf(one)) + 1 + (heading ? jsonSize({ path: one.path, definitions: [] }) + 1 : 0);
    return textBytes < 0 || fieldBytes < 0;
  });
  return ranked.slice(0, firstLeftOut < 0 ? undefined : firstLeftOut);
}

function rowOf({ definition: { line, kind, qualified, signature = "" } }: Ranked): string {
  return clipChars(`${line}:${kind} ${qualified}${signature}`, LONGEST_ROW);
}
