// Reads arguments as models send them: under other names, as strings, or as null and blanks.
import type * as z from "zod";
import { ToolError } from "../base/errors.ts";
import { fromJson, isFields } from "../text/from_json.ts";
import { nearest } from "../text/nearest.ts";
import { type FlatSchema, inputSchema } from "./schema.ts";
import type { ToolInput } from "./tool.ts";

/** Each name in a row stands for whichever of them a tool advertises. A `!` marks the opposite meaning. */
const SYNONYMS: readonly (readonly string[])[] = [
  ["path", "file_path", "search_path"],
  ["old_text", "old_string", "old_str", "oldText"],
  ["new_text", "new_string", "new_str", "newText"],
  ["dry_run", "dryRun", "preview"],
  ["source_path", "source"],
  ["dest_path", "destination"],
  ["pattern", "query"],
  ["max_depth", "depth"],
  ["file_types", "include", "include_globs"],
  ["exclude", "excludePatterns", "exclude_paths"],
  ["output_format", "output"],
  ["no_ignore", "include_filtered", "!respect_ignore"],
  ["case_sensitive", "!ignore_case"],
  ["expected_replacements", "expected_matches"],
  ["strict", "!tolerant_whitespace"],
];

/** Accepted by every tool, and dropped unless the tool advertises them. */
const TOLERATED = new Set(
  `description force create_backup parallel tolerant_whitespace detail diff_format include_diff verbose return_lines
  line_number create_dirs`.split(/\s+/),
);

/** The optional parameters in which `""`, `0` or `[]` has a meaning. In any other, a blank means absent. */
const BLANK_HAS_MEANING = new Set(
  `content content_lines content_base64 old_text new_text replacement replace body value prefix suffix extension
  max_line_length context_lines older_than_days start_number padding`.split(/\s+/),
);

type Fields = Record<string, unknown>;

export function readArguments<Input extends z.ZodObject>(tool: ToolInput<Input>, args: Fields): z.output<Input> {
  const schema = inputSchema(tool);
  const adapted = adaptObject(tool.otherForms?.(args) ?? args, schema, { tool, at: "" });
  const parsed = tool.input.safeParse(adapted);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.slice(0, 5).map((issue) => describeIssue(issue, adapted));
  throw new ToolError(
    "VALIDATION",
    problems.join(" "),
    `Mend that and call again. The parameters are: ${Object.keys(schema.properties ?? {}).join(", ")}.`,
  );
}

interface Place {
  tool: ToolInput;
  /** The names above this value, each followed by a dot. */
  at: string;
}

function adaptObject(fields: Fields, { properties = {}, required = [] }: FlatSchema, { tool, at }: Place): Fields {
  const adapted: Fields = {};
  for (const [given, value] of Object.entries(fields)) {
    if (value === null || value === undefined) continue;
    const found = advertisedAs(given, properties, at === "" ? tool.synonyms : undefined);
    if (!found && TOLERATED.has(given)) continue;
    if (!found) throw unknownName(at + given, given, Object.keys(properties));
    const mayBeAbsent = !required.includes(found.name) && !BLANK_HAS_MEANING.has(found.name);
    if (mayBeAbsent && isBlank(value, properties[found.name])) continue;
    const read = adapt(value, properties[found.name], { tool, at: `${at}${found.name}.` });
    const meant = found.opposite && typeof read === "boolean" ? !read : read;
    if (Object.hasOwn(adapted, found.name) && JSON.stringify(adapted[found.name]) !== JSON.stringify(meant)) {
      throw new ToolError(
        "VALIDATION",
        `${at}${found.name} is given twice, with different values.`,
        `Send only ${found.name}.`,
      );
    }
    adapted[found.name] = meant;
  }
  return adapted;
}

/** Strict tool calling makes a model fill every parameter, and it fills the unused ones with these. */
function isBlank(value: unknown, { type }: FlatSchema): boolean {
  if (value === 0) return type !== "boolean";
  return value === "" || (typeof value === "object" && Object.keys(value!).length === 0);
}

function advertisedAs(
  given: string,
  properties: Record<string, FlatSchema>,
  own: ToolInput["synonyms"] = {},
): { name: string; opposite: boolean } | undefined {
  if (Object.hasOwn(properties, given)) return { name: given, opposite: false };
  const row = SYNONYMS.find((names) => names.includes(given) || names.includes(`!${given}`)) ?? [given];
  for (const entry of row) {
    const plain = entry.replace("!", "");
    const name = Object.hasOwn(own, plain) ? own[plain] : plain;
    if (Object.hasOwn(properties, name)) return { name, opposite: entry.startsWith("!") === row.includes(given) };
  }
  const structured = given.endsWith("_json")
    ? advertisedAs(given.slice(0, -"_json".length), properties, own)
    : undefined;
  return structured && ["array", "object"].includes(properties[structured.name].type) ? structured : undefined;
}

/** What cannot be read as the wanted type is left for the schema to refuse. */
function adapt(value: unknown, schema: FlatSchema, place: Place): unknown {
  switch (schema.type) {
    case "string":
      return typeof value === "string" && schema.enum?.includes(value.toLowerCase()) ? value.toLowerCase() : value;
    case "boolean":
      return asBoolean(value) ?? value;
    case "integer":
    case "number":
      return typeof value === "string" && /^\s*[+-]?\d+(\.\d+)?\s*$/.test(value) ? Number(value) : value;
    case "array": {
      const parsed = fromJson(value);
      const items = Array.isArray(parsed) ? parsed : [schema.items!.type === "string" ? value : parsed];
      return items.map((item) => adapt(item, schema.items!, place));
    }
    case "object": {
      const parsed = fromJson(value);
      return isFields(parsed) && schema.properties ? adaptObject(parsed, schema, place) : parsed;
    }
  }
}

/** Undefined for what is no spelling of true or false. */
export function asBoolean(value: unknown): boolean | undefined {
  const word = String(value).trim();
  return /^(true|1)$/i.test(word) ? true : /^(false|0)$/i.test(word) ? false : undefined;
}

function unknownName(shown: string, given: string, names: string[]): ToolError {
  const [near] = nearest(given, names);
  const choices = names.length > 0 ? `The parameters are: ${names.join(", ")}.` : "It takes no parameters.";
  return new ToolError(
    "VALIDATION",
    `Unknown parameter ${shown.slice(0, 100)}.`,
    near ? `Did you mean ${near}?` : choices,
  );
}

function describeIssue(issue: z.core.$ZodIssue, args: Fields): string {
  const name = issue.path.join(".");
  const value = issue.path.reduce<unknown>((inner, key) => (inner as Fields | undefined)?.[key as string], args);
  if (issue.code === "invalid_value") return `${name} must be one of: ${issue.values.join(", ")}.`;
  if (issue.code !== "invalid_type") return `${name ? `${name}: ` : ""}${issue.message.replace(/\.?$/, ".")}`;
  if (value === undefined) return `${name} is required.`;
  const wanted = issue.expected === "int" ? "integer" : issue.expected;
  return `${name} must be of type ${wanted}, not ${JSON.stringify(value).slice(0, 60).toWellFormed()}.`;
}
