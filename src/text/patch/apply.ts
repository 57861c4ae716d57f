// Applies one file's hunks to its bytes.
import { compute } from "../../threads/compute.ts";
import type { Job } from "../../threads/job.ts";
import { defineTask } from "../../threads/task.ts";
import type { TextDocument } from "../edit/document.ts";
import type { MatchMethod } from "../edit/match_lines.ts";
import { Splicer } from "../edit/splicer.ts";
import { type Placed, placeHunks } from "./edits.ts";
import { misfitError } from "./misfit.ts";
import { type Hunk, newLines, oldLines, patchFailed } from "./model.ts";

const BOM = "\ufeff";

export interface Patched {
  bytes: Uint8Array;
  loosened: MatchMethod[];
}

/** If the hunks do not fit, it throws PATCH_FAILED about `file`. Without a `file` it gives undefined. */
export const placePatch = defineTask({
  name: "place_patch",
  hint: "Give each hunk its line number or more telling context, or send fewer hunks at once.",
  size: ({ text }: { text: string; hunks: readonly Hunk[]; file?: string }) => text.length,
  run({ text, hunks, file }): Placed | undefined {
    const placed = placeHunks(text, hunks);
    if ("edits" in placed) return placed;
    if (file !== undefined) throw misfitError(placed, file);
  },
});

/**
 * Applies a patch byte for byte if it spells out CRs or a BOM and matches the file exactly. This is the only way that a
 * patch can change them. Undefined for any other patch.
 */
async function applyVerbatim(
  { bytes, codec, encoding }: TextDocument,
  hunks: readonly Hunk[],
  job: Job,
): Promise<Uint8Array | undefined> {
  const spells = (pattern: RegExp): boolean => hunks.some(({ lines }) => lines.some(({ text }) => pattern.test(text)));
  const spellsBom = encoding.label === "utf-8" && spells(/^\ufeff/);
  if (!spellsBom && !spells(/\r/)) return undefined;
  const bomLength = spellsBom ? 0 : encoding.bomLength;
  const text = codec.decode(bytes.subarray(bomLength));
  const placed = await compute(job, placePatch, { text, hunks });
  if (!placed || placed.loosened.length > 0) return undefined;
  const source = { bytes, codec, encoding: { ...encoding, bomLength }, text, ending: undefined };
  return new Splicer(source, text).splice(placed.edits);
}

/** A hunk as a document's view needs it: with no CR at the end of a line, and no BOM on its first lines. */
function inViewForm(hunk: Hunk): Hunk {
  const firsts = ["+", "-"].map((other) => hunk.lines.findIndex(({ mark }) => mark !== other));
  const lines = hunk.lines.map(({ mark, text }, at) => ({
    mark,
    text: text.slice(firsts.includes(at) && text.startsWith(BOM) ? 1 : 0).replace(/\r$/, ""),
  }));
  return { ...hunk, lines };
}

function changesNothing(hunk: Hunk): boolean {
  return hunk.finalNewline === undefined && JSON.stringify(oldLines(hunk)) === JSON.stringify(newLines(hunk));
}

/** Throws PATCH_FAILED, naming `file`, unless every hunk has one place. */
export async function applyHunks(
  document: TextDocument,
  hunks: readonly Hunk[],
  file: string,
  job: Job,
): Promise<Patched> {
  const verbatim = await applyVerbatim(document, hunks, job);
  if (verbatim) return { bytes: verbatim, loosened: [] };
  const viewed = hunks.map(inViewForm);
  const placed = (await compute(job, placePatch, { text: document.text, hunks: viewed, file }))!;
  const lost = viewed.findIndex((hunk, at) => changesNothing(hunk) && !changesNothing(hunks[at])) + 1;
  if (lost === 0) return { bytes: document.splice(placed.edits), loosened: placed.loosened };
  throw patchFailed(
    `Hunk ${lost} of ${file} changes only line endings or the BOM, and the file's are not those that it expects.`,
    "It may be applied already. To convert a whole file, use write_file with eol or encoding.",
    { file, hunk: lost },
  );
}

/** The text that hunks make out of nothing. An empty line that lost its + is forgiven. */
export function createdText(hunks: readonly Hunk[], file: string): string {
  const lines = hunks.flatMap((hunk) => hunk.lines);
  if (lines.some(({ mark, text }) => mark === "-" || (mark === " " && text !== ""))) {
    throw patchFailed(`${file} is new, but not all its lines start with +.`, "Put + before each line.", { file });
  }
  const text = lines.map((line) => `${line.text}\n`).join("");
  return hunks.at(-1)?.finalNewline === false ? text.slice(0, -1) : text;
}
