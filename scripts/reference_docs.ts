// Writes the generated pages of docs/reference/. Run it with `deno task docs`.
import { ERROR_MEANINGS } from "../src/base/errors.ts";
import { type Limit, LIMIT_GROUPS } from "../src/base/limits.ts";
import { type Command, COMMANDS } from "../src/cli/commands.ts";
import { FLAG_GROUPS } from "../src/cli/flags.ts";
import { SYNTAX } from "../src/cli/help.ts";
import type { Flag } from "../src/cli/invocation.ts";
import { toolPage } from "../src/toolkit/manual.ts";
import { TOOLS } from "../src/tools/catalog.ts";
import { table } from "./markdown.ts";

export const REFERENCE_FOLDER = new URL("../docs/reference/", import.meta.url);

const ABOUT_COMMANDS = `\`fencefs [flags] [DIR...]\` starts the MCP server on stdin and stdout.

If the first argument is the name of a command, that command runs instead. To serve a folder with such a name, write
\`./log\`. There is one exception: when stdin is a pipe, as it is under a client, an existing folder named \`diff\`,
\`revert\` or \`redo\` is served.

Every command also takes the server's [flags](#flags). The exit code is 0 for success, 1 if the command failed, and 2 if
the command line is wrong.

The [history commands](../guide/undo.md) are \`log\`, \`show\`, \`diff\`, \`trash\`, \`revert\`, \`undo\` and \`redo\`.

- They see the changes that lie entirely under the current folder, or under \`--root\`.
- They print which store they read. If the server has a \`--backup-dir\`, give them the same one.
- \`log\`, \`show\`, \`diff\` and \`trash\` change nothing, and never wait for a lock.
- Times are local, or UTC with \`--json\`.
- Diffs are coloured on a terminal, unless \`NO_COLOR\` is set. Control characters from files are shown as symbols.`;

const ABOUT_ERRORS = `A failed call has \`isError\` set, and one text block that holds JSON:

\`\`\`json
{"status":"error","error":{"code":"READONLY","message":"This server runs with --readonly.","hint":"Describe the change to the user instead.","retryable":false}}
\`\`\`

\`hint\` says what to do next, and \`retryable\` says whether the same call may succeed later. Some errors have more
fields, such as \`conflicts\`.

An error means that nothing changed, unless the error itself says otherwise. That can happen when a
[failed change cannot be fully rolled back](../guide/undo.md#crashes-and-failed-changes), or when a remote service does not
answer.`;

const ABOUT_LIMITS =
  `Where the last column gives an [error code](errors.md), the call fails with it and nothing changes.
[How long history is kept](../guide/undo.md#how-long-history-is-kept) has the limits of the store.`;

/** The text of each generated page, by file name. */
export function referencePages(): Record<string, string> {
  return {
    "tools.md": page("Tools", "the definitions in src/tools/", [
      "The `help` tool gives the same pages. To try a tool by hand, run `fencefs call TOOL key=value...`.",
      TOOLS.map(({ name }) => `[${name}](#${name})`).join(" · "),
      ...TOOLS.map((tool) => toolPage(tool).trim()),
    ]),
    "commands.md": page("Commands and flags", "the tables in src/cli/", [
      ABOUT_COMMANDS,
      "## Commands",
      ...COMMANDS.flatMap(commandSections),
      "## Flags",
      SYNTAX.trim(),
      ...Object.entries(FLAG_GROUPS).flatMap(([heading, flags]) => [`### ${heading}`, flagTable(flags)]),
    ]),
    "errors.md": page("Errors", "src/base/errors.ts", [
      ABOUT_ERRORS,
      table(["Code", "Meaning"], Object.entries(ERROR_MEANINGS)),
    ]),
    "limits.md": page("Limits", "src/base/limits.ts", [
      ABOUT_LIMITS,
      ...Object.entries(LIMIT_GROUPS).flatMap(([heading, limits]) => [`## ${heading}`, limitTable(limits)]),
    ]),
  };
}

function page(title: string, source: string, sections: string[]): string {
  const head = `<!-- deno-fmt-ignore-file -->\n<!-- Written by \`deno task docs\`. Change ${source} instead. -->`;
  return `${[head, `# ${title}`, ...sections].join("\n\n")}\n`;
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

/** Flags without help text are left out. */
function flagTable(flags: readonly Flag[]): string {
  const rows = flags.flatMap(({ name, value, help }) =>
    help ? [[`\`--${name}${value ? ` ${value}` : ""}\``, help]] : []
  );
  return table(["Flag", "Meaning"], rows);
}

function limitTable(limits: Record<string, Limit>): string {
  return table(["What", "Limit", "Past it"], Object.values(limits).map(({ what, text, past }) => [what, text, past]));
}

if (import.meta.main) {
  for (const [name, text] of Object.entries(referencePages())) {
    Deno.writeTextFileSync(new URL(name, REFERENCE_FOLDER), text);
  }
}
