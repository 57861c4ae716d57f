import { ToolError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { counted, namedList } from "../../base/wording.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { isBinaryDocument, isNamedAsBinaryDocument } from "../../files/documents/formats.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import type { ChangeNotes } from "../../operations/context.ts";
import { streamedRemark } from "../../operations/edit_streamed.ts";
import {
  binaryNotes,
  editsIn,
  filesThatMayHold,
  replacingAll,
  seenFrom,
  type Sought,
} from "../../operations/matching_files.ts";
import { largeEditsIn } from "../../operations/replace_in_lines.ts";
import { compileInclude } from "../../search/walk/filters.ts";
import { clipChars } from "../../text/clip.ts";
import { isInsideWord } from "../../text/edit/match_literal.ts";
import type { Edit } from "../../text/edit/splicer.ts";
import { patternAdvice } from "../../text/pattern/advice.ts";
import type { ToolContext } from "../../toolkit/tool.ts";
import type { ReplaceArgs } from "./mod.ts";

const WORDS_SHOWN = 40;
const LONGEST_WORD = 80;

export async function planReplace(args: ReplaceArgs, plan: Plan, context: ToolContext): Promise<ChangeNotes> {
  const sought = {
    find: args.find,
    literal: args.literal,
    ignoreCase: !args.case_sensitive,
    wholeWord: args.whole_word,
  };
  const request = replacingAll(sought, args.replace);
  if (args.language && !args.structural) {
    throw new ToolError("VALIDATION", "language is for structural patterns.", "Use file_types, or structural: true.");
  }
  const needsSyntax = args.structural || args.within?.length || args.skip_members;
  const bySyntax = needsSyntax || args.dry_run
    ? (await import("./by_syntax.ts")).syntaxReplacer(args, sought, plan, context)
    : undefined;
  const { files, notes, documents } = await filesFor(args, bySyntax?.sought ?? sought, plan, context);
  const leftAlone = new Set(documents);
  const words = new Map<string, number>();
  const [closed, huge]: string[][] = [[], []];
  let [replacements, changed] = [0, 0];
  const passed = { binaries: 0 };
  let hasStreamed = false;
  for (const file of files) {
    if (leftAlone.has(file.shown)) {
      if (isBinaryDocument(file.shown, plan.readPart(file, 0, 1024))) continue;
      leftAlone.delete(file.shown);
    }
    const isLarge = plan.size(file) > LIMITS.editedFile.value;
    const streamed = isLarge && !needsSyntax ? await largeEditsIn(context, plan, file, request) : undefined;
    if (streamed?.count === 0) continue;
    if (isLarge && !streamed && !args.paths?.length) {
      huge.push(file.shown);
      continue;
    }
    const found = streamed ??
      await (bySyntax ? bySyntax.editsIn(file, passed) : editsIn(file, request, plan, context, passed));
    if (!found) continue;
    if (!plan.policy.permits(file, "write")) {
      closed.push(file.shown);
      continue;
    }
    if (++changed > args.max_files) {
      const hint = "Narrow it with file_types, include_paths or whole_word, or raise max_files.";
      throw new ToolError("TOO_LARGE", `More than ${args.max_files} files would change.`, hint);
    }
    await found.apply();
    hasStreamed ||= isLarge;
    if (changed === 1) notes.unshift(...found.notes ?? []);
    replacements += found.count;
    if (args.dry_run && "document" in found) countWords(found.document.text, found.edits, words);
  }
  notes.push(...binaryNotes(passed));
  const label = `Skipped ${counted(leftAlone.size, "binary document")} (edit_file edits DOCX and XLSX)`;
  notes.push(...namedList(label, [...leftAlone]));
  const skipped = [
    ...bySyntax?.gaps() ?? [],
    ...namedList("Matches left, since a rule forbids the change", closed),
    ...namedList(
      `Not searched, being over ${LIMITS.editedFile.text}, where only text within lines is replaced, if history can hold it`,
      huge,
    ),
  ];
  if (changed === 0) {
    const message = [
      `Nothing that may be changed matches ${JSON.stringify(clipChars(args.find, 80))}.`,
      ...args.literal || args.structural ? [] : patternAdvice(args.find),
      ...skipped,
      ...notes,
    ];
    throw new ToolError("NO_MATCH", message.join(" "), "Look with search_files. literal: false makes find a regex.");
  }
  if (replacements !== (args.expected_replacements ?? replacements)) {
    const message = `find matches ${replacements} times, but expected_replacements is ${args.expected_replacements}.`;
    const hint = "Check the matches with search_files, then correct find or expected_replacements.";
    throw new ToolError("AMBIGUOUS", message, hint, { match_count: replacements });
  }
  const commonest = [...words].sort(([, a], [, b]) => b - a).slice(0, WORDS_SHOWN);
  return {
    fields: {
      replacements,
      files_changed: changed,
      kinds: bySyntax?.kinds,
      words: args.dry_run ? Object.fromEntries(commonest) : undefined,
    },
    remarks: [
      ...hasStreamed ? [streamedRemark(context.settings)] : [],
      ...words.size > WORDS_SHOWN ? [`${words.size - WORDS_SHOWN} rarer words are hit too.`] : [],
      ...skipped,
      ...notes,
    ],
    partial: skipped.length > 0,
    isExact: args.literal,
    listsEveryFile: args.detail === "full",
  };
}

async function filesFor(
  args: ReplaceArgs,
  sought: Sought,
  plan: Plan,
  context: ToolContext,
): ReturnType<typeof filesThatMayHold> {
  const top = await plan.resolve(args.path, "read");
  if (args.paths?.length) {
    const named = new Map<string, AllowedPath>();
    for (const input of args.paths) {
      // A path copied from a result starts at the workspace. One that is not there may start at `path`.
      const copied = await plan.resolve(input, "list");
      const file = await plan.resolve(input, "write", plan.kind(copied) ? {} : { base: top });
      named.set(file.real, file);
    }
    const files = [...named.values()];
    return { files, notes: [], documents: files.map(({ shown }) => shown).filter(isNamedAsBinaryDocument) };
  }
  const { files, ...passedOver } = await filesThatMayHold(
    sought,
    { top, fileTypes: args.file_types, exclude: args.exclude },
    plan,
    context,
  );
  const included = compileInclude(args.include_paths, top);
  const selected = await included?.select(files.map((file) => seenFrom(top, file)), plan.job);
  return { files: selected?.map(({ file }) => file) ?? files, ...passedOver };
}

/** Widens each match to the words at its ends, so that a hit inside a longer name shows. */
function countWords(text: string, edits: Iterable<Edit>, words: Map<string, number>): void {
  // The second test is for the middle of a surrogate pair.
  const isInside = (at: number): boolean =>
    isInsideWord(text, at) || text.codePointAt(at - 1)! > 0xffff && isInsideWord(text, at + 1);
  for (const edit of edits) {
    let { start, end } = edit;
    while (start > edit.start - LONGEST_WORD && isInside(start)) start--;
    while (end < edit.end + LONGEST_WORD && isInside(end)) end++;
    const word = clipChars(text.slice(start, end), LONGEST_WORD).toWellFormed();
    words.set(word, (words.get(word) ?? 0) + 1);
  }
}
