// Flat JSON Schemas, since real clients reject $schema, $ref and unions.
import * as z from "zod";
import type { Settings } from "../base/settings.ts";
import type { Tool, ToolInput } from "./tool.ts";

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

const COMMON_FIELDS: Readonly<Record<string, FlatSchema>> = {
  status: { type: "string" },
  truncated: { type: "boolean" },
  hidden_count: { type: "integer" },
  continuation: { type: "object" },
  note: { type: "string" },
};

const inputSchemas = new WeakMap<ToolInput, FlatSchema>();

/** With the help texts. */
export function inputSchema(tool: ToolInput): FlatSchema {
  if (!inputSchemas.has(tool)) inputSchemas.set(tool, flatten(tool.input));
  return inputSchemas.get(tool)!;
}

/** zod's own `toJSONSchema` takes a tenth of the start, and most of what it gives would be dropped. */
function flatten(schema: z.core.$ZodType): FlatSchema {
  return { ...structureOf(schema as z.core.$ZodTypes), ...z.globalRegistry.get(schema) };
}

function structureOf(schema: z.core.$ZodTypes): FlatSchema {
  const { def } = schema._zod;
  switch (def.type) {
    case "optional":
    case "prefault":
      return flatten(def.innerType);
    case "default":
      return { ...flatten(def.innerType), default: def.defaultValue };
    case "string":
    case "boolean":
      return { type: def.type };
    case "number":
      return { type: (schema as z.ZodNumber).format === "safeint" ? "integer" : "number" };
    case "enum":
      return { type: "string", enum: Object.keys(def.entries) };
    case "array":
      return { type: "array", items: flatten(def.element) };
    case "record":
    case "custom":
      return { type: "object" };
    case "object": {
      const fields = Object.entries(def.shape);
      const required = fields.filter(([, field]) => field._zod.optin === undefined).map(([name]) => name);
      const properties = Object.fromEntries(fields.map(([name, field]) => [name, flatten(field)]));
      return { type: "object", properties, required: required.length > 0 ? required : undefined };
    }
    default:
      throw new Error(`A value of type ${def.type} has no flat schema.`);
  }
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

/** Whether a result with these fields goes out as `{ content }`. All in the reference profile do, except bash's. */
export function answersWithContentOnly({ profile }: Settings, fields: object): boolean {
  return profile === "reference" && "content" in fields;
}

/** `contentOnly` is the reference server's form, which has none of the common fields. */
export function outputSchema(tool: Tool, { contentOnly = false } = {}): FlatSchema {
  const fields = Object.entries(tool.output.shape).map(([name, field]) => [name, typeOnly(structureOf(field))]);
  const properties = { ...!contentOnly && COMMON_FIELDS, ...Object.fromEntries(fields) };
  // Some clients check an error's JSON against this schema too, so it requires only what an error has.
  return { type: "object", properties, ...!contentOnly && { required: ["status"] } };
}

function typeOnly({ type, items }: FlatSchema): FlatSchema {
  return items ? { type, items: typeOnly(items) } : { type };
}
