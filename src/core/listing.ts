import type { Settings } from "../settings.ts";
import { catalogFor } from "../tools/catalog.ts";
import { answersWithContentOnly, type FlatSchema, forCatalog, inputSchema, outputSchema } from "../tools/schema.ts";

type ObjectSchema = { type: "object"; properties?: Record<string, FlatSchema>; required?: string[] };

export type ListedTool = {
  name: string;
  description: string;
  inputSchema: ObjectSchema;
  outputSchema?: ObjectSchema;
  annotations: Record<"readOnlyHint" | "destructiveHint" | "idempotentHint" | "openWorldHint", boolean>;
};

/** The answer to tools/list. */
export function listTools(settings: Settings): ListedTool[] {
  return catalogFor(settings).map((tool) => {
    const readOnly = tool.changes === "never" || settings.readonly;
    const contentOnly = answersWithContentOnly(settings, tool.returns);
    return {
      name: tool.name,
      description: tool.summary,
      inputSchema: forCatalog(inputSchema(tool)) as ObjectSchema,
      ...settings.output === "both" && { outputSchema: outputSchema(tool, { contentOnly }) as ObjectSchema },
      annotations: {
        readOnlyHint: readOnly,
        destructiveHint: !readOnly && tool.destructive === true,
        idempotentHint: readOnly || tool.idempotent === true,
        openWorldHint: tool.openWorld === true,
      },
    };
  });
}
