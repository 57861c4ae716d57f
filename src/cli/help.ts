import { VERSION } from "../base/version.ts";
import { type Command, COMMANDS } from "./commands.ts";
import { FLAG_GROUPS } from "./flags.ts";
import type { Flag } from "./invocation.ts";

const WIDTH = 100;
const MARGIN = " ".repeat(30);

const INTRODUCTION = `fencefs ${VERSION}: a filesystem MCP server that keeps an agent inside the folders you name,
and can undo its changes.

Usage:
  fencefs [flags] [DIR...]    Serve MCP on stdio. Relative paths start at the first DIR.
  fencefs COMMAND [flags]     Run a command. For a folder with a command's name, write ./NAME.

Examples:
  fencefs ~/code/shop --read-root ~/code/docs --deny 'customers/'
  fencefs config --client claude-desktop ~/code/shop
  fencefs log                 What did the agent change here?
  fencefs diff                All of it, as one patch.
  fencefs revert b12          Take back one change, and keep what came after.
  fencefs undo --help         Each command has a page, with its own flags.
`;

export const SYNTAX =
  `Flags go before or after folders, as --a=b, --a b or -a b; -- ends them. --a=false turns a switch off.
A SIZE is bytes, or like 40KB or 2GB. An AGE is days, or like 72h or 1h30m.
`;

const SHARED_FLAGS = `It also takes the server's flags, such as --backup-dir DIR. To list them: fencefs --help
`;

/** The page of one command, or else of the whole program. */
export function helpText(command?: Command): string {
  if (command) return commandHelp(command);
  const commands = COMMANDS.map(({ name, usage, help }) => row(`${name} ${usage}`, help));
  const groups = Object.entries(FLAG_GROUPS).map(([heading, flags]) => `${heading}:\n${flagRows(flags)}`);
  return [INTRODUCTION, `Commands:\n${commands.join("")}`, ...groups, SYNTAX].join("\n");
}

function commandHelp({ name, usage, help, flags, examples }: Command): string {
  return [
    `Usage: fencefs ${`${name} ${usage}`.trim()} [flags]\n`,
    `${wrap(help, WIDTH).join("\n")}\n`,
    `Flags:\n${flagRows(flags)}`,
    `Examples:\n${examples.map((words) => `  fencefs ${name} ${words}\n`).join("")}`,
    SHARED_FLAGS,
  ].join("\n");
}

function wrap(text: string, width: number): string[] {
  return text.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)`, "g")) ?? [];
}

function flagRows(flags: readonly Flag[]): string {
  return flags.map(({ name, value, help }) => help ? row(value ? `--${name} ${value}` : `--${name}`, help) : "").join(
    "",
  );
}

function row(term: string, help: string): string {
  const start = `  ${term}  `.length > MARGIN.length ? `  ${term}\n${MARGIN}` : `  ${term}`.padEnd(MARGIN.length);
  return `${start}${wrap(help, WIDTH - MARGIN.length).join(`\n${MARGIN}`)}\n`;
}
