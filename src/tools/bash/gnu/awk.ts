import type { ExecResult } from "just-bash/browser";
import { type Invocation, unsupported } from "./command.ts";

/** The interpreter takes these from a BEGIN block, but not from -v. */
const BUILT_IN_SETTING = /^(FS|OFS|ORS|RS|OFMT|SUBSEP)=(.*)$/s;
const STRING = /"(?:[^"\\]|\\.)*"/g;
const SETS_RS = /\bRS\s*=(?!=|\s*"\\n")/;
/** `seen[$1]` as a statement of its own, which in awk makes that element. */
const BARE_ELEMENT = /[{;]\s*(\w+\[[^\][]*\])\s*[;}]/;

export function awk({ args, run }: Invocation): Promise<ExecResult> {
  const options: string[] = [];
  const settings: string[] = [];
  let at = 0;
  while (args[at]?.startsWith("-")) {
    const option = args.slice(at, at + (/^-[vFf]$/.test(args[at]) ? 2 : 1));
    at += option.length;
    const [, name, value] = option[0].startsWith("-v") && BUILT_IN_SETTING.exec(option.join("").slice(2)) || [];
    if (name) settings.push(`${name}="${value.replace(/\\.|["\n\\]/gs, inString)}"`);
    else options.push(...option);
  }
  if (options.some((option) => option.startsWith("-f")) || at >= args.length) {
    if (settings.length === 0) return run(args);
    throw unsupported("awk -f with a separator set by -v", "Set it in the program's BEGIN block.");
  }
  const program = settings.length > 0 ? `BEGIN{${settings.join(";")}}\n${args[at]}` : args[at];
  if (SETS_RS.test(program.replace(STRING, (text) => text === '"\\n"' ? text : '""'))) {
    throw unsupported("RS in awk", "Split the records with tr or sed first, or use search_files with multiline.");
  }
  const element = BARE_ELEMENT.exec(program.replace(STRING, '""'))?.[1];
  if (element) throw unsupported(`making an awk element by naming it`, `Write ${element}=1.`);
  return run([...options, program, ...args.slice(at + 1)]);
}

/** An escape means the same in -v as in a string. A quote, a line end or a last backslash needs one. */
function inString(text: string): string {
  return text.length === 2 ? text : JSON.stringify(text).slice(1, -1);
}
