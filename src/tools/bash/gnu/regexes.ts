// GNU's extensions to grep and sed.
import { parseArgs } from "node:util";
import type { ExecResult } from "just-bash/browser";
import { type Invocation, unsupported } from "./command.ts";

const WORD_EDGES: Readonly<Record<string, string>> = { "\\<": "\\b", "\\>": "\\b" };
const BASIC_REPEATS: Readonly<Record<string, string>> = { "\\+": "\\{1,\\}", "\\?": "\\{0,1\\}" };

/** An `s` command. Its groups are the delimiter, the pattern, the replacement and the flags. */
const SUBSTITUTION = /(?<![A-Za-z\\])s([^\w\s\\])((?:\\.|(?!\1)[^\\\n])*)\1((?:\\.|(?!\1)[^\\\n])*)\1(\w*)/gs;
const ADDRESS = String.raw`(?:\+?\d+|\$|/(?:\\.|[^\\/\n])*/)`;
const COMMAND_START = String.raw`(?:^|[;{\n])\s*`;
const ADDRESSES = new RegExp(`${COMMAND_START}${ADDRESS}(?:,${ADDRESS})?`, "g");
const RANGE_CHANGE = new RegExp(String.raw`${COMMAND_START}${ADDRESS},\s*${ADDRESS}\s*c[\\\s]`);
/** `2i\text` on one line, where the interpreter would read `\t` as an escape. */
const TEXT_AFTER_BACKSLASH = new RegExp(String.raw`(${COMMAND_START}${ADDRESS}?\s*[aic])\\(?=\w)`, "g");

function withEscapes(pattern: string, spellings: Readonly<Record<string, string>>): string {
  return pattern.replace(/\\.|\[\^?\]?[^\]]*\]/gs, (token) => spellings[token] ?? token);
}

/** The arguments, with `change` applied to each pattern or script. `valued` has the options that take a value. */
function withScripts(args: string[], valued: string, change: (script: string, options: string[]) => string): string[] {
  const options = Object.fromEntries([...valued].map((letter) => [letter, { type: "string" as const }]));
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const given = tokens.filter((token) => token.kind === "option");
  const names = given.map(({ name }) => name);
  const places = names.includes("e") || names.includes("f")
    ? given.filter(({ name, inlineValue }) => name === "e" && !inlineValue).map(({ index }) => index + 1)
    : tokens.filter(({ kind }) => kind === "positional").slice(0, 1).map(({ index }) => index);
  return args.map((arg, at) => places.includes(at) ? change(arg, names) : arg);
}

export function grep({ args, run }: Invocation): Promise<ExecResult> {
  return run(withScripts(args, "efmABC", (pattern, options) => {
    if (options.some((name) => /^([FP]|fixed-strings|perl-regexp)$/.test(name))) return pattern;
    const isExtended = options.some((name) => name === "E" || name === "extended-regexp");
    return withEscapes(pattern, isExtended ? WORD_EDGES : { ...WORD_EDGES, ...BASIC_REPEATS });
  }));
}

export function sed({ args, run }: Invocation): Promise<ExecResult> {
  if (args.some((arg) => /^(-[nEr]*i[^nEre]|--in-place=.)/.test(arg))) {
    throw unsupported(
      "sed -i with a backup suffix",
      "Use plain -i, since the change can be undone, or cp the file first.",
    );
  }
  return run(withScripts(args, "ef", mendedScript));
}

/** The interpreter unescapes a replacement twice. */
function doubledBackslash(escape: string): string {
  return escape === "\\\\" ? escape.repeat(2) : escape;
}

function mendedScript(script: string): string {
  for (const [, , , replacement, flags] of script.matchAll(SUBSTITUTION)) {
    if (replacement.match(/\\./gs)?.some((escape) => /[ULul]/.test(escape))) {
      throw unsupported("changing letter case in sed", "Use awk's toupper and tolower, or tr.");
    }
    if (flags.includes("g") && Number(flags.replace(/\D/g, "")) > 1) {
      throw unsupported("a number together with g in sed's s command", "Repeat the command with the number alone.");
    }
  }
  if (RANGE_CHANGE.test(script)) throw unsupported("sed's c on a range", "Use edit_file with start_line and end_line.");
  const mended = (_: string, mark: string, pattern: string, replacement: string, flags: string): string =>
    ["s", withEscapes(pattern, WORD_EDGES), replacement.replace(/\\./gs, doubledBackslash), flags].join(mark);
  return script.replace(SUBSTITUTION, mended)
    .replace(ADDRESSES, (address) => withEscapes(address, WORD_EDGES))
    .replace(TEXT_AFTER_BACKSLASH, "$1 ");
}
