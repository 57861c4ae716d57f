// Flat JSON Schemas, since real clients reject $schema, $ref and unions.
import * as z from "zod";
import type { Settings } from "../settings.ts";
import type { FieldType, Tool, ToolInput } from "./tool.ts";

export interface FlatSchema {
  type: "string" | "integer" | "number" | "boolean" | "array" | "object";
  description?: string;
  /** Shown by `help`, and left out of the catalog. */
  help?: string;
  enum?: string[];
  default?: unknown;
  items?: FlatSchema;
  properties?: Record<string, FlatSchema>;
  required?: string[];
}

const COMMON_FIELDS: Readonly<Record<string, FieldType>> = {
  status: "string",
  truncated: "boolean",
  hidden_count: "integer",
  continuation: "object",
};

const inputSchemas = new WeakMap<ToolInput, FlatSchema>();

/** With the help texts. It also holds keywords that `forCatalog` leaves out. */
export function inputSchema(tool: ToolInput): FlatSchema {
  if (!inputSchemas.has(tool)) inputSchemas.set(tool, z.toJSONSchema(tool.input, { io: "input" }) as FlatSchema);
  return inputSchemas.get(tool)!;
}

/** Only what a model needs to make a call. Booleans default to false without saying so. */
export function forCatalog(schema: FlatSchema): FlatSchema {
  const properties = Object.entries(schema.properties ?? {}).map(([name, inner]) => [name, forCatalog(inner)]);
  const flat: FlatSchema = {
    type: schema.type,
    description: schema.description,
    enum: schema.enum,
    default: schema.default === false ? undefined : schema.default,
    items: schema.items && forCatalog(schema.items),
    properties: schema.properties && Object.fromEntries(properties),
    required: schema.required,
  };
  return Object.fromEntries(Object.entries(flat).filter(([, value]) => value !== undefined)) as FlatSchema;
}

/** Whether a result with these fields goes out as `{ content }`. In that profile only bash has a form of its own. */
export function answersWithContentOnly({ profile }: Settings, fields: object): boolean {
  return profile === "reference" && "content" in fields;
}

/** `contentOnly` is the reference server's form, which has none of the common fields. */
export function outputSchema(tool: Tool, { contentOnly = false } = {}): FlatSchema {
  const schemaOf = (type: string): FlatSchema =>
    type.endsWith("[]") ? { type: "array", items: schemaOf(type.slice(0, -2)) } : { type: type as FlatSchema["type"] };
  const fields = Object.entries({ ...!contentOnly && COMMON_FIELDS, ...tool.returns }).map((
    [name, type],
  ) => [name, schemaOf(type)]);
  return { type: "object", properties: Object.fromEntries(fields), required: [contentOnly ? "content" : "status"] };
}
