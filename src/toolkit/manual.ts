import { type FlatSchema, inputSchema } from "./schema.ts";
import type { Tool } from "./tool.ts";

/** A tool's page, for `help` and for docs/reference/tools.md. */
export function toolPage(tool: Tool): string {
  const rows = parameterRows(inputSchema(tool), "");
  const table = ["| Parameter | Type | Meaning |", "| --- | --- | --- |", ...rows].join("\n");
  const fields = ["status", ...Object.keys(tool.output.shape)].map((name) => `\`${name}\``).join(", ");
  const examples = tool.examples.map(({ purpose, args }) =>
    `${purpose}\n\n\`\`\`json\n${JSON.stringify(args)}\n\`\`\``
  );
  const parts = [`## ${tool.name}`, tool.summary, tool.details?.trim(), rows.length > 0 && table, `Result: ${fields}.`];
  return [...parts, ...examples].filter(Boolean).join("\n\n") + "\n";
}

function parameterRows(schema: FlatSchema, prefix: string): string[] {
  return Object.entries(schema.properties ?? {}).flatMap(([name, inner]) => {
    const required = schema.required?.includes(name) ? " (required)" : "";
    const fallback = inner.default === undefined || inner.default === false
      ? ""
      : `Default: ${JSON.stringify(inner.default)}.`;
    const meaning = [inner.description, inner.help].filter((text) => text !== undefined).map(asSentence);
    const cells = [`\`${prefix}${name}\`${required}`, typeName(inner), [...meaning, fallback].join(" ").trim()];
    const row = `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
    return [row, ...parameterRows(inner.items ?? inner, `${prefix}${name}${inner.items ? "[]" : ""}.`)];
  });
}

function typeName(schema: FlatSchema): string {
  if (schema.enum) return schema.enum.map((choice) => `\`${choice}\``).join(", ");
  return schema.items ? `${typeName(schema.items)}[]` : schema.type;
}

function asSentence(text: string): string {
  return /[.?!]$/.test(text) ? text : `${text}.`;
}
