import * as z from "zod";
import { toolPage } from "../toolkit/manual.ts";
import { defineTool } from "../toolkit/tool.ts";
import { unavailableTool } from "../toolkit/unavailable.ts";

export const help = defineTool({
  name: "help",
  summary: "List the tools, or give one tool's parameters, behaviour and examples.",
  input: z.object({ tool: z.string().optional().meta({ help: "The tool to explain." }) }),
  returns: { tools: "object[]", page: "string" },
  changes: "never",
  examples: [{ purpose: "Learn edit_file in full.", args: { tool: "edit_file" } }],
  run({ tool: name }, { catalog }) {
    if (name === undefined) {
      const tools = catalog.map(({ name, summary }) => ({ name, summary }));
      return {
        text: tools.map(({ name, summary }) => `${name}: ${summary}`).join("\n"),
        data: { status: "ok", tools },
      };
    }
    const tool = catalog.find((candidate) => candidate.name === name);
    if (!tool) throw unavailableTool(name, catalog);
    const page = toolPage(tool);
    return { text: page, data: { status: "ok", page } };
  },
});
