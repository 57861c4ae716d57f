// A replace whose matches lie within lines, so that it can go through a file of any size.
import { ToolError } from "../base/errors.ts";
import type { AllowedPath } from "../disk/allowed_path.ts";
import type { TextBlock } from "../files/text_blocks.ts";
import type { Plan } from "../journal/plan/plan.ts";
import { lineEndUse } from "../search/content/line_ends.ts";
import { compileQuery } from "../search/content/query.ts";
import { type EditRequest, findEdits } from "../text/edit/edit_request.ts";
import type { RegexRequest } from "../text/edit/regex_replace.ts";
import { linesFrom } from "../text/edit/within_lines.ts";
import type { Job } from "../threads/job.ts";
import type { BlockEdit, BlockEditor, BlockEdits } from "./block_editor.ts";
import { asRegex } from "./confined_request.ts";
import type { ChangeNotes, OperationContext } from "./context.ts";
import { editBlocks } from "./edit_blocks.ts";
import { cannotStream, findStreamedEdits, type StreamedEdits } from "./edit_streamed.ts";

const WITHIN_LINES = "At this size, replace one text or regex within lines, or values in a column. " +
  "In a regex, write [^,\\n] for [^,], and [ \\t] for \\s.";

class LineReplacer implements BlockEditor {
  readonly #notes = new Set<string>();

  constructor(private readonly request: RegexRequest, private readonly job: Job) {}

  async edit({ document, firstLine }: TextBlock): Promise<BlockEdits> {
    const lines = this.request.lines && linesFrom(this.request.lines, firstLine);
    const everyMatch = { replaceAll: true, expectedCount: undefined, allowRewrite: true };
    // A literal text is quick to find in one block. A regex may not be, and there are thousands of blocks.
    const place = this.request.literal ? "inline" : "worker";
    try {
      const found = await findEdits(
        document,
        { ...this.request, kind: "regex", ...everyMatch, lines },
        this.job,
        place,
      );
      for (const note of found.notes ?? []) this.#notes.add(note);
      return found;
    } catch (error) {
      if (error instanceof ToolError && error.code === "NO_MATCH") return { edits: [], count: 0 };
      throw error;
    }
  }

  remarks(): string[] {
    return [...this.#notes];
  }

  noMatch(): ToolError {
    const message = `${this.request.called ?? "pattern"} matches nothing.`;
    return new ToolError("NO_MATCH", message, "Look with search_files. In a file this large, blanks must match too.");
  }
}

/** Undefined unless each line can be edited without a look at any other. */
async function inLines(given: EditRequest, job: Job): Promise<BlockEdit | undefined> {
  const request = asRegex(given);
  if (!request || request.occurrence !== undefined) return undefined;
  for (const { pattern, replacement, limit = 0 } of request.rules) {
    if (limit > 0 || (request.rules.length > 1 && replacement.includes("\n"))) return undefined;
    if (!request.literal && /\\[AzZ]|\(\?\w*-\w*m/.test(pattern)) return undefined;
    // What a lookaround may see counts as much as what a match may hold.
    const seen = request.literal ? pattern : pattern.replace(/\(\?<?[=!]/g, "(?:");
    const { matcher } = await compileQuery(seen, {}, job);
    if (pattern.includes("\n") || await lineEndUse(matcher.regex) !== "never") return undefined;
  }
  const expectedCount = request.expectedCount ?? (request.replaceAll ? undefined : 1);
  return { newEditor: () => new LineReplacer(request, job), expectedCount };
}

/** Plans edit_file's request for a file that is too large to hold. */
export async function planLargeEdit(
  context: OperationContext,
  plan: Plan,
  file: AllowedPath,
  request: EditRequest,
  encoding?: string,
): Promise<ChangeNotes> {
  const edit = await inLines(request, plan.job);
  if (!edit) throw cannotStream(file, "this edit needs more than one line at a time", WITHIN_LINES);
  const { count, remarks } = await editBlocks(context, plan, file, { ...edit, encoding });
  return { fields: { replacements: count }, remarks };
}

/** The same for one file of many. Undefined if the file is binary or past a limit, or the request cannot be streamed. */
export async function largeEditsIn(
  context: OperationContext,
  plan: Plan,
  file: AllowedPath,
  request: EditRequest,
): Promise<StreamedEdits | undefined> {
  const edit = await inLines(request, plan.job);
  try {
    return edit && await findStreamedEdits(context, plan, file, edit, edit.newEditor());
  } catch (error) {
    if (error instanceof ToolError && error.code === "TOO_LARGE") return undefined;
    throw error;
  }
}
