import * as z from "zod";
import { REVIEW_ADVICE } from "../toolkit/advice.ts";
import { toolPage } from "../toolkit/manual.ts";
import { defineTool, type Tool } from "../toolkit/tool.ts";
import { unavailableTool } from "../toolkit/unavailable.ts";

export const help = defineTool({
  name: "help",
  summary: "List the tools, or give one tool's parameters, behaviour and examples.",
  input: z.object({ tool: z.string().optional().meta({ help: "The tool to explain." }) }),
  output: z.object({ tools: z.array(z.custom<Pick<Tool, "name" | "summary">>()), page: z.string(), note: z.string() })
    .partial(),
  changes: "never",
  examples: [{ purpose: "Learn edit_file in full.", args: { tool: "edit_file" } }],
  run({ tool: name }, { catalog }) {
    if (name === undefined) {
      return { status: "ok", tools: catalog.map(({ name, summary }) => ({ name, summary })), note: REVIEW_ADVICE };
    }
    const tool = catalog.find((candidate) => candidate.name === name);
    if (!tool) throw unavailableTool(name, catalog);
    return { status: "ok", page: toolPage(tool) };
  },
  render: ({ page, tools = [], note }) =>
    page ?? [...tools.map(({ name, summary }) => `${name}: ${summary}`), note].join("\n"),
});
