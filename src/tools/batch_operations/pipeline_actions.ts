// What each action of a pipeline takes and does.
import * as z from "zod";
import { ToolError } from "../../base/errors.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { openDocument } from "../../files/open_document.ts";
import type { Plan } from "../../journal/plan/plan.ts";
import type { PipelineStep } from "../../operations/batch/input.ts";
import { EDIT_INPUT, EDIT_LIST } from "../../operations/edit_input.ts";
import { editRequest } from "../../operations/edit_modes.ts";
import { spliceText } from "../../operations/edit_text.ts";
import {
  binaryNotes,
  editsIn,
  filesThatMayHold,
  findEditsNaming,
  naming,
  replacingAll,
  type Sought,
} from "../../operations/matching_files.ts";
import { planCopy, planMove } from "../../operations/transfer.ts";
import { pathsOf } from "../../policy/paths.ts";
import { countLines } from "../../text/diff/diff.ts";
import { wholeDiff } from "../../text/diff/whole_diff.ts";
import type { EditRequest } from "../../text/edit/edit_request.ts";
import { spanOfLines } from "../../text/edit/line_edits.ts";
import { compute } from "../../threads/compute.ts";
import { readArguments } from "../../toolkit/arguments.ts";
import type { ToolContext } from "../../toolkit/tool.ts";

export interface StepOutput {
  /** Absolute, as they were spelled, so that the rules on both a link and its target hold in the next step. */
  files: string[];
  /** Matches for an action that looks for text, and else files. */
  count: number;
  edits?: number;
  content?: string;
  /** How the step was read, and what it passed over. */
  notes?: string[];
}

export interface StepInput {
  params: Record<string, unknown>;
  /** The outputs that `input_from` and `input_from_all` name. */
  sources: StepOutput[];
  plan: Plan;
  context: ToolContext;
}

type Action = (input: StepInput) => Promise<StepOutput>;

const WHICH_FILES = { files: z.array(z.string()).optional(), path: z.string().optional() };
const MATCHING = { case_sensitive: z.boolean().default(true), whole_word: z.boolean().default(false) };
const SEARCHING = { pattern: z.string().min(1), literal: z.boolean().default(false), ...MATCHING };

/** `run` gets the files that the step is fed, which `needsFiles` insists on. */
function action<Shape extends z.ZodRawShape>(
  shape: Shape,
  run: (params: z.output<z.ZodObject<Shape>>, files: string[], input: StepInput) => Promise<StepOutput>,
  { needsFiles = true } = {},
): Action {
  const parameters = { name: "batch_operations", input: z.object({ ...WHICH_FILES, ...shape }) };
  return (input) => {
    const params = readArguments(parameters, input.params) as z.output<z.ZodObject<Shape & typeof WHICH_FILES>>;
    const { files, path } = params as z.output<z.ZodObject<typeof WHICH_FILES>>;
    const fed = input.sources.length > 0
      ? input.sources.flatMap((source) => source.files)
      : files ?? (path ? [path] : undefined);
    if (!fed && needsFiles) {
      throw new ToolError(
        "VALIDATION",
        "It has no files to work on.",
        "Give it input_from, params.files or params.path.",
      );
    }
    return run(params as z.output<z.ZodObject<Shape>>, [...new Set(fed ?? ["."])], input);
  };
}

function soughtBy({ pattern, literal, case_sensitive, whole_word }: z.output<z.ZodObject<typeof SEARCHING>>): Sought {
  return { find: pattern, literal, ignoreCase: !case_sensitive, wholeWord: whole_word };
}

/** Each file once, however many names it came by. */
async function resolved(names: string[], access: "read" | "write", plan: Plan): Promise<AllowedPath[]> {
  const files = new Map<string, AllowedPath>();
  for (const name of names) await plan.resolve(name, access).then((file) => files.set(file.real, file));
  return [...files.values()];
}

const search = action(
  { ...SEARCHING, file_types: WHICH_FILES.files, exclude: WHICH_FILES.files },
  async (params, tops, { plan, context }) => {
    const sought = soughtBy(params);
    const counts = new Map<string, number>();
    const notes: string[] = [];
    const skipped = { binaries: 0 };
    for (const top of await resolved(tops, "read", plan)) {
      const where = { top, fileTypes: params.file_types, exclude: params.exclude };
      const walked = await filesThatMayHold(sought, where, plan, context);
      notes.push(...walked.notes);
      for (const file of walked.files) {
        const found = await editsIn(file, replacingAll(sought, ""), plan, context, skipped);
        if (found) counts.set(file.given, found.count);
      }
    }
    const count = counts.values().reduce((sum, count) => sum + count, 0);
    return { files: [...counts.keys()], count, notes: [...notes, ...binaryNotes(skipped)] };
  },
  { needsFiles: false },
);

/** A file without a match is left alone. */
async function editEach(names: string[], request: EditRequest, { plan, context }: StepInput): Promise<StepOutput> {
  const files: string[] = [];
  let edits = 0;
  let notes: string[] = [];
  const skipped = { binaries: 0 };
  for (const file of await resolved(names, "write", plan)) {
    const found = await editsIn(file, request, plan, context, skipped);
    if (!found) continue;
    found.apply();
    files.push(file.given);
    edits += found.count;
    notes = found.notes ?? [];
  }
  if (files.length > 0 || names.length === 0) {
    return { files, count: edits, edits, notes: [...notes, ...binaryNotes(skipped)] };
  }
  throw new ToolError(
    "NO_MATCH",
    `Nothing matches in any of its ${names.length} files.`,
    "Check the text with a search step.",
  );
}

function transferring(transfer: typeof planMove | typeof planCopy): Action {
  return action({ destination: z.string(), overwrite: z.boolean().default(false) }, async (params, names, { plan }) => {
    const { basename, join } = pathsOf(plan.policy.machine);
    const folder = await plan.resolve(params.destination, "list");
    const files = names.map((name) => join(folder.given, basename(name)));
    if (new Set(files).size < files.length) {
      throw new ToolError(
        "EXISTS",
        `Two of its files would get one name in ${folder.shown}.`,
        "Give each a step of its own.",
      );
    }
    for (const [index, source_path] of names.entries()) {
      await transfer(plan, { source_path, dest_path: files[index], overwrite: params.overwrite });
    }
    return { files, count: files.length };
  });
}

async function texts(names: string[], { plan, context }: StepInput): Promise<[AllowedPath, string][]> {
  const all: [AllowedPath, string][] = [];
  for (const file of await resolved(names, "read", plan)) {
    all.push([file, (await openDocument(context, plan, file)).text]);
  }
  return all;
}

export const ACTIONS: Record<PipelineStep["action"], Action> = {
  search,
  count_occurrences: search,
  read_ranges: action(
    { start_line: z.int().min(1).default(1), end_line: z.int().min(1).optional() },
    async (params, files, input) => {
      const parts = (await texts(files, input)).map(([file, text]) => {
        const last = Math.min(params.end_line ?? Infinity, countLines(text));
        const { start, end } = last < params.start_line
          ? { start: 0, end: 0 }
          : spanOfLines(text, params.start_line, last);
        return `${file.shown}:\n${text.slice(start, end)}`;
      });
      return { files, count: files.length, content: parts.join("\n") };
    },
  ),
  edit: action({ old_text: z.string(), new_text: z.string(), ...MATCHING }, (params, files, input) => {
    const sought = soughtBy({ ...params, pattern: params.old_text, literal: true });
    return editEach(files, replacingAll(sought, params.new_text), input);
  }),
  multi_edit: action({ edits: EDIT_LIST }, async ({ edits }, files, { plan, context }) => {
    let count = 0;
    for (const file of await resolved(files, "write", plan)) {
      const document = await openDocument(context, plan, file);
      const found = await findEditsNaming(file, document, editRequest({ edits }), plan.job);
      naming(file, () => spliceText(plan, file, document, found.edits));
      count += found.count;
    }
    return { files, count, edits: count };
  }),
  regex_transform: action(
    { patterns: EDIT_INPUT.shape.patterns.unwrap().min(1), ...MATCHING },
    ({ patterns, case_sensitive, whole_word }, files, input) =>
      editEach(files, editRequest({ patterns, case_sensitive, whole_word }), input),
  ),
  copy: transferring(planCopy),
  rename: transferring(planMove),
  delete: action({}, async (_, files, { plan }) => {
    for (const name of files) await plan.trash(await plan.resolve(name, "remove"));
    return { files, count: files.length };
  }),
  merge: action({ mode: z.enum(["union", "intersection"]).default("union") }, ({ mode }, all, { sources }) => {
    const sets = sources.map((source) => new Set(source.files));
    const files = all.filter((file) => mode === "union" || sets.every((set) => set.has(file)));
    return Promise.resolve({ files, count: files.length });
  }),
  aggregate: action({}, (_, files, { sources }) => {
    const total = (field: "count" | "edits"): number => sources.reduce((sum, source) => sum + (source[field] ?? 0), 0);
    const content = sources.flatMap((source) => source.content ?? []).join("\n") || undefined;
    return Promise.resolve({ files, count: total("count"), edits: total("edits"), content });
  }),
  diff: action({ file_a: WHICH_FILES.path, file_b: WHICH_FILES.path }, async ({ file_a, file_b }, fed, input) => {
    const files = file_a && file_b ? [file_a, file_b] : fed;
    const both = files.length === 2 ? await texts(files, input) : [];
    if (both.length !== 2) {
      throw new ToolError("VALIDATION", "diff needs two files.", "Give it params.file_a and params.file_b.");
    }
    const [[, before], [, after]] = both;
    const { added, removed, hunks } = await compute(input.plan.job, wholeDiff, { before, after });
    return { files, count: added + removed, content: hunks };
  }, { needsFiles: false }),
};
