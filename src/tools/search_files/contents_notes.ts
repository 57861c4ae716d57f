// The notes of a content search. Only its counts depend on ripgrep, and none of it on what a protected file holds.
import { LIMITS } from "../../base/limits.ts";
import { asArguments, counted, namedList } from "../../base/wording.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { WINDOW_MARGIN } from "../../search/content/scanner.ts";
import { clipChars } from "../../text/clip.ts";
import { patternAdvice } from "../../text/pattern/advice.ts";
import type { ContentScan } from "./contents_scan.ts";
import type { SearchArgs } from "./mod.ts";

/** Where a match could have been missed. */
export function gapNotes({ unreadable, windowed, tooLarge }: ContentScan): string[] {
  const longLines = `Lines over ${LIMITS.searchedLine.text} were searched in pieces, ` +
    `which can miss a match longer than ${WINDOW_MARGIN} characters`;
  return [
    ...namedList("Could not read", unreadable),
    ...namedList(longLines, [...windowed]),
    ...namedList(`Not searched across lines, being over ${LIMITS.editedFile.text}`, tooLarge),
  ];
}

/** The counts of the files that are known not to have been searched, by reason. */
export function unsearched({ binaries, candidates }: ContentScan): string[] {
  return Object.entries({ "binary file": binaries, "protected file": candidates.counts?.protected ?? 0 })
    .flatMap(([noun, count]) => count > 0 ? [counted(count, noun)] : []);
}

export function nothingFound(args: SearchArgs, tops: readonly AllowedPath[], scan: ContentScan): string[] {
  const { counts } = scan.candidates;
  const missed = scan.binaries + scan.unreadable.length + scan.documents.skippedCount;
  const files = counts ? counted(counts.readable - missed, "file") : "the files";
  const filters = clipChars(asArguments({ file_types: args.file_types, exclude: args.exclude }), 200);
  const places = tops.map(({ shown }) => JSON.stringify(shown)).join(", ");
  const skipped = counts ? unsearched(scan) : ["any binary or protected files"];
  if (!args.no_ignore) skipped.push("any ignored files (see no_ignore)");
  return [
    `No match for ${JSON.stringify(clipChars(args.pattern, 80))} in the contents of ${files} at ${places}` +
    `${filters && ` with ${filters}`}.`,
    ...namedList("Skipped", skipped),
    ...args.literal || args.structural ? [] : patternAdvice(args.pattern),
    ...scan.guessed > 0 ? [`The encoding of ${counted(scan.guessed, "file")} was guessed (see encoding).`] : [],
  ];
}
