import type { Settings } from "../base/settings.ts";
import type { ListedTool, ObjectSchema } from "../threads/core_messages.ts";
import { answersWithContentOnly, forCatalog, inputSchema, outputSchema } from "../toolkit/schema.ts";
import { catalogFor } from "../tools/catalog.ts";

/** The answer to tools/list. */
export function listTools(settings: Settings): ListedTool[] {
  return catalogFor(settings).map((tool) => {
    const readOnly = tool.changes === "never" || settings.readonly;
    const contentOnly = answersWithContentOnly(settings, tool.output.shape);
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
