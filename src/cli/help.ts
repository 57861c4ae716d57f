import { VERSION } from "../version.ts";
import { COMMANDS } from "./commands.ts";
import { FLAG_GROUPS } from "./flags.ts";
import type { Flag } from "./invocation.ts";

const WIDTH = 100;
const MARGIN = " ".repeat(30);
const LINE_OF_WORDS = new RegExp(`\\S.{0,${WIDTH - MARGIN.length - 1}}(?= |$)`, "g");

const INTRODUCTION = `fencefs ${VERSION}: a filesystem MCP server that keeps an agent inside the folders you name,
and can undo its changes.

Usage:
  fencefs [flags] [DIR...]    Serve MCP on stdio. Relative paths start at the first DIR.
  fencefs COMMAND [flags]     Run a command. For a folder with a command's name, write ./NAME.

Examples:
  fencefs ~/code/shop --read-root ~/code/docs --deny 'customers/'
  fencefs call read_file path=README.md head=20
  fencefs call backup action=undo_last
  fencefs call help           Lists the tools.
`;

const SYNTAX = `Flags go before or after folders, as --a=b, --a b or -a b; -- ends them. --a=false turns a switch off.
A SIZE is bytes, or like 40KB or 2GB. An AGE is days, or like 72h or 1h30m.
`;

export function helpText(): string {
  const commands = COMMANDS.map(({ name, usage, help, flags }) => row(`${name} ${usage}`, help) + flagRows(flags));
  const groups = Object.entries(FLAG_GROUPS).map(([heading, flags]) => `${heading}:\n${flagRows(flags)}`);
  return [INTRODUCTION, `Commands:\n${commands.join("")}`, ...groups, SYNTAX].join("\n");
}

function flagRows(flags: readonly Flag[]): string {
  return flags.map(({ name, value, help }) => help ? row(value ? `--${name} ${value}` : `--${name}`, help) : "").join(
    "",
  );
}

function row(term: string, help: string): string {
  const start = `  ${term}  `.length > MARGIN.length ? `  ${term}\n${MARGIN}` : `  ${term}`.padEnd(MARGIN.length);
  return `${start}${help.match(LINE_OF_WORDS)?.join(`\n${MARGIN}`)}\n`;
}
