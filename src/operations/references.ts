// Finds the files that refer to something that has moved, within a short time.
import { ToolError } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import { OpenFile } from "../files/open_file.ts";
import { Candidates, isUnreadable } from "../search/content/candidates.ts";
import { compileQuery } from "../search/content/query.ts";
import { Selection } from "../search/walk/selection.ts";
import { escapeRegex } from "../text/caller_regex.ts";
import type { ChangeNotes, OperationContext } from "./context.ts";

const LISTED = 20;

export interface Referrers {
  files: string[];
  /** False if time ran out. */
  isComplete: boolean;
}

/** The top of the root that holds a path. */
export function rootOf(path: AllowedPath, { policy }: OperationContext): AllowedPath {
  return policy.at(policy.rootOf(path.real)!.real, true)!;
}

/** The text files on disk, in the root of `near`, that hold one of `words` and pass `refers`. */
export async function findReferrers(
  near: AllowedPath,
  words: string[],
  refers: (file: AllowedPath, text: string) => boolean,
  context: OperationContext,
): Promise<Referrers> {
  const quiet = { ...context, job: context.job.part() };
  const deadline = performance.now() + LIMITS.referenceTime.value;
  const selection = Selection.of([rootOf(near, context)], { deadline }, context.policy, quiet.job);
  const query = await compileQuery(words.map(escapeRegex).join("|"), {}, quiet.job);
  const files: string[] = [];
  try {
    for await (const file of new Candidates(selection, query, quiet).files()) {
      const text = await textOnDisk(file, quiet);
      if (text !== undefined && refers(file, text)) files.push(file.shown);
    }
  } catch (error) {
    // The list is a courtesy, so a folder that cannot be searched must not fail the change.
    if (!(error instanceof ToolError) || error.code === "CANCELLED") throw error;
    return { files, isComplete: false };
  }
  return { files, isComplete: !selection.walker.isOutOfTime };
}

/** Not through the plan, which would keep the bytes and check them again at the commit. */
export async function textOnDisk(path: AllowedPath, context: OperationContext): Promise<string | undefined> {
  try {
    using file = OpenFile.open(path, context);
    if (file.size > LIMITS.parsedSource.value) return undefined;
    const content = await file.content();
    return "codec" in content ? content.codec.decode(file.read(content.encoding.bomLength, file.size)) : undefined;
  } catch (error) {
    // This throws what is no failure of the disk.
    isUnreadable(error);
    return undefined;
  }
}

export function referenceNotes(
  { files, isComplete }: Referrers,
  advice: string,
): Required<Pick<ChangeNotes, "fields" | "remarks">> {
  return {
    fields: { referenced_by: files.length > 0 ? files.slice(0, LISTED) : undefined },
    remarks: [
      ...files.length > 0 ? [advice] : [],
      ...files.length > LISTED ? [`${files.length - LISTED} more files are not listed.`] : [],
      ...isComplete ? [] : ["Not every file was checked for references: use search_files for the rest."],
    ],
  };
}
