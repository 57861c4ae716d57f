// Writes docs/reference/tools.md from the tool definitions, and docs/reference/commands.md from the tables of commands and flags.
import { type Command, COMMANDS } from "../src/cli/commands.ts";
import { FLAG_GROUPS } from "../src/cli/flags.ts";
import { SYNTAX } from "../src/cli/help.ts";
import type { Flag } from "../src/cli/invocation.ts";
import { toolPage } from "../src/toolkit/manual.ts";
import { TOOLS } from "../src/tools/catalog.ts";

export const TOOL_DOCS_FILE = new URL("../docs/reference/tools.md", import.meta.url);
export const COMMAND_DOCS_FILE = new URL("../docs/reference/commands.md", import.meta.url);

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

const ABOUT_COMMANDS =
  `\`fencefs [flags] [DIR...]\` serves MCP on stdio. If the first argument names a command, that runs instead; for a folder
of such a name, write \`./log\`. When stdin is a pipe, as from a client, a folder named like \`diff\`, \`revert\` or \`redo\`
is served all the same. Every command takes the server's flags too. The exit code is 0, 1 for a command that failed, or
2 for a wrong command line.

\`log\`, \`show\`, \`diff\`, \`trash\`, \`revert\`, \`undo\` and \`redo\` work on the history inside the server's fences (see
[undo](../guide/undo.md)). The first four change nothing and wait for no lock. All see the changes that lie wholly under the
current folder, or \`--root\`, and name the store that they read: if the server has a \`--backup-dir\`, give them the same
one. Times are local, or UTC with \`--json\`. Diffs are coloured on a terminal unless
\`NO_COLOR\` is set, and control characters from files are shown as symbols. For \`config\`, see [clients](../guide/clients.md).`;

export function commandDocs(): string {
  const sections = [
    "<!-- deno-fmt-ignore-file -->\n<!-- Written by `deno task docs`. Change the tables in src/cli/ instead. -->",
    "# Commands and flags",
    ABOUT_COMMANDS,
    "## Commands",
    ...COMMANDS.flatMap(commandSections),
    "## Flags",
    SYNTAX.trim(),
    ...Object.entries(FLAG_GROUPS).flatMap(([heading, flags]) => [`### ${heading}`, flagTable(flags)]),
  ];
  return `${sections.join("\n\n")}\n`;
}

function commandSections({ name, usage, help, flags, examples }: Command): string[] {
  const lines = examples.map((words) => `fencefs ${name} ${words}`);
  return [
    `### ${name}`,
    `\`fencefs ${`${name} ${usage}`.trim()}\``,
    help,
    flagTable(flags),
    ["```sh", ...lines, "```"].join("\n"),
  ];
}

function flagTable(flags: readonly Flag[]): string {
  const rows = flags.flatMap(({ name, value, help }) =>
    help ? [[`\`--${name}${value ? ` ${value}` : ""}\``, help]] : []
  );
  return [["Flag", "Meaning"], ["---", "---"], ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`).join("\n");
}

if (import.meta.main) {
  Deno.mkdirSync(new URL(".", TOOL_DOCS_FILE), { recursive: true });
  Deno.writeTextFileSync(TOOL_DOCS_FILE, toolDocs());
  Deno.writeTextFileSync(COMMAND_DOCS_FILE, commandDocs());
}
