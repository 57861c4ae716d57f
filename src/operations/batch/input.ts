import * as z from "zod";
import { LIMITS } from "../../base/limits.ts";
import { changeParameters, diffParameters } from "../parameters.ts";

const text = z.string().optional();
const flag = z.boolean().default(false);

const operation = z.object({
  type: z.enum(["write", "edit", "search_and_replace", "move", "copy", "delete", "create_dir", "extract"]),
  path: text,
  content: text,
  old_text: text,
  new_text: text,
  replace_all: flag,
  source: text,
  destination: text,
  overwrite: flag,
  start_line: z.int().optional(),
  end_line: z.int().optional(),
  symbol: text,
  append: flag,
  expected_hash: text,
});

/** The fields that each kind of operation uses, beside `type` and `expected_hash`. */
const USED: Record<Operation["type"], (keyof Operation)[]> = {
  write: ["path", "content", "overwrite"],
  edit: ["path", "old_text", "new_text", "replace_all"],
  search_and_replace: ["path", "old_text", "new_text", "replace_all"],
  move: ["source", "destination", "overwrite"],
  copy: ["source", "destination", "overwrite"],
  delete: ["path"],
  create_dir: ["path"],
  extract: ["source", "destination", "symbol", "start_line", "end_line", "append"],
};

/** The fields that an operation was given and its kind does not use. */
export function unusedFields({ type, expected_hash: _, ...fields }: Operation): string[] {
  const used: string[] = USED[type];
  return Object.entries(fields).filter(([name, value]) => value && !used.includes(name)).map(([name]) => name);
}

const request = z.object({
  operations: z.array(operation).min(1),
  atomic: z.boolean().default(true),
  validate_only: flag,
});

const condition = z.object({
  type: z.enum([
    "has_matches",
    "no_matches",
    "count_gt",
    "count_lt",
    "count_eq",
    "step_succeeded",
    "step_failed",
    "file_exists",
    "file_not_exists",
  ]),
  step_ref: text,
  value: z.number().optional(),
  path: text,
});

const step = z.object({
  id: text,
  action: z.enum([
    "search",
    "read_ranges",
    "count_occurrences",
    "edit",
    "multi_edit",
    "regex_transform",
    "copy",
    "rename",
    "delete",
    "merge",
    "aggregate",
    "diff",
  ]),
  params: z.record(z.string(), z.unknown()).optional(),
  input_from: text,
  input_from_all: z.array(z.string()).optional(),
  condition: condition.optional(),
});

const pipeline = z.object({
  name: text,
  steps: z.array(step).min(1).max(LIMITS.pipelineSteps.value),
  stop_on_error: z.boolean().default(true),
  dry_run: flag,
});

const rename = z.object({
  path: z.string(),
  mode: z.enum([
    "find_replace",
    "regex_rename",
    "add_prefix",
    "add_suffix",
    "number_files",
    "change_extension",
    "to_lowercase",
    "to_uppercase",
    "template",
  ]),
  recursive: flag,
  file_pattern: text,
  preview: flag,
  find: text,
  pattern: text,
  replace: text,
  prefix: text,
  suffix: text,
  start_number: z.int().min(0).default(1),
  padding: z.int().min(0).max(20).default(3),
  extension: text,
  to: text.describe("Template, as {year}/{ext}/{name}.{ext}; also {n} {month} {day}"),
  on_conflict: z.enum(["error", "number"]).optional(),
});

export const batchInput = z.object({
  request: request.optional(),
  pipeline: pipeline.optional(),
  rename: rename.optional(),
  ...changeParameters,
  ...diffParameters,
});

export type Operation = z.output<typeof operation>;
export type Request = z.output<typeof request>;
export type Condition = z.output<typeof condition>;
export type PipelineStep = z.output<typeof step>;
export type Pipeline = z.output<typeof pipeline>;
export type Rename = z.output<typeof rename>;
