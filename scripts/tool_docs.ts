// Writes docs/tools.md from the tool definitions.
import { TOOLS } from "../src/tools/catalog.ts";
import { toolPage } from "../src/tools/manual.ts";

export const TOOL_DOCS_FILE = new URL("../docs/tools.md", import.meta.url);

export function toolDocs(): string {
  const sections = [
    "<!-- deno-fmt-ignore-file -->\n<!-- Written by `deno task docs`. Change the definitions in src/tools/ instead. -->",
    "# Tools",
    "The `help` tool gives the same pages. To try a tool by hand, run `fencefs call TOOL key=value...`.",
    TOOLS.map(({ name }) => `[${name}](#${name})`).join(" · "),
    ...TOOLS.map((tool) => toolPage(tool).trim()),
  ];
  return `${sections.join("\n\n")}\n`;
}

if (import.meta.main) {
  Deno.mkdirSync(new URL(".", TOOL_DOCS_FILE), { recursive: true });
  Deno.writeTextFileSync(TOOL_DOCS_FILE, toolDocs());
}
