// Compares two text files, as a task.
import { type CountedDiff, diffTexts } from "../../text/diff/diff.ts";
import { excerpt, type ExcerptSize } from "../../text/diff/excerpt.ts";
import { codecsFor, type EncodedText, sizeOfVersions, withoutBom } from "../../text/diff/versions.ts";
import type { Codec } from "../../text/encoding/codec.ts";
import { endingOf, withEnding } from "../../text/line_endings.ts";
import { defineTask } from "../../threads/task.ts";

const ENDING_NAMES = { "\n": "LF", "\r\n": "CRLF", "\r": "CR", mixed: "mixed" };

/** The lines of the hunks that are wanted. */
export interface PageRequest extends ExcerptSize {
  offset: number;
}

export interface DiffPage extends Omit<CountedDiff, "lines"> {
  lines: string[];
}

interface TextComparison {
  /** Absent if the lines are the same, apart from their endings. */
  diff?: DiffPage;
  /** How the encodings and the line endings differ. */
  contrasts: string[];
}

interface Reading {
  text: string;
  /** The BOM, where git would show it as part of the first line. */
  lead: string;
  encoding: string;
  ending?: string;
}

export const compareTexts = defineTask({
  name: "compare_texts",
  hint: "Compare smaller files.",
  size: (request: { versions: EncodedText[]; page: PageRequest }) => sizeOfVersions(request),
  load: (request) => codecsFor(request),
  run({ versions, page }, { loaded: codecs }): TextComparison {
    const [old, next] = versions.map((version, side) => read(version, codecs[side]));
    const contrasts = [];
    if (old.encoding !== next.encoding && versions.every(({ bytes }) => bytes.length > 0)) {
      contrasts.push(`encoding (${old.encoding} → ${next.encoding})`);
    }
    const hasSameLines = withLf(old) === withLf(next);
    if (hasSameLines ? old.text !== next.text : old.ending && next.ending && old.ending !== next.ending) {
      contrasts.push(`line endings (${old.ending} → ${next.ending})`);
    }
    if (hasSameLines) return { contrasts };
    const diff = diffTexts(old.lead + old.text, next.lead + next.text);
    return { contrasts, diff: { ...diff, lines: excerpt(Iterator.from(diff.lines()).drop(page.offset), page) } };
  },
});

function read(version: EncodedText, codec: Codec): Reading {
  const { label, bomLength } = version.encoding;
  const text = codec.decode(withoutBom(version));
  const ending = endingOf(text);
  return {
    text,
    lead: label === "utf-8" && bomLength > 0 ? "\ufeff" : "",
    encoding: bomLength > 0 ? `${label} with BOM` : label,
    ending: ending && ENDING_NAMES[ending],
  };
}

function withLf({ text, ending }: Reading): string {
  return ending === "CR" ? text.replaceAll("\r", "\n") : withEnding(text, "\n");
}
