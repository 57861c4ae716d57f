// The notes of a content search. None of it depends on ripgrep, or on what a protected file holds.
import { LIMITS } from "../../base/limits.ts";
import { asArguments, counted, namedList } from "../../base/wording.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { WINDOW_MARGIN } from "../../search/content/scanner.ts";
import { clipChars } from "../../text/clip.ts";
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

export function nothingFound(args: SearchArgs, tops: readonly AllowedPath[], scan: ContentScan): string[] {
  const { counts } = scan.candidates;
  const files = counts ? counted(counts.readable - scan.binaries - scan.unreadable.length, "file") : "the files";
  const filters = clipChars(asArguments({ file_types: args.file_types, exclude: args.exclude }), 200);
  const places = tops.map(({ shown }) => JSON.stringify(shown)).join(", ");
  const skipped = counts
    ? Object.entries({ "binary file": scan.binaries, "protected file": counts.protected })
      .flatMap(([noun, count]) => count > 0 ? [counted(count, noun)] : [])
    : ["any binary or protected files"];
  if (!args.no_ignore) skipped.push("any ignored files (see no_ignore)");
  return [
    `No match for ${JSON.stringify(clipChars(args.pattern, 80))} in the contents of ${files} at ${places}` +
    `${filters && ` with ${filters}`}.`,
    ...namedList("Skipped", skipped),
  ];
}
