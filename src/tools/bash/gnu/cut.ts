import { parseArgs } from "node:util";
import type { ExecResult } from "just-bash/browser";
import type { Invocation } from "./command.ts";

const OPTIONS = { d: { type: "string" }, f: { type: "string" }, s: { type: "boolean" } } as const;
const FIELD_LIST = /^(\d+-?\d*|-\d+)(,(\d+-?\d*|-\d+))*$/;

/** `cut -f` as GNU's: fields come in the line's own order, and a line with no delimiter comes whole. */
export async function cut({ args, run }: Invocation): Promise<ExecResult> {
  const { values, positionals: files } = parseArgs({ args, options: OPTIONS, strict: false });
  const { d = "\t", f: list, s: onlyDelimited, ...others } = values;
  const delimiter = String(d);
  const isPlain = /^\p{ASCII}$/u.test(delimiter) && FIELD_LIST.test(String(list)) && Object.keys(others).length === 0;
  if (!isPlain) return await run(args);
  const ranges = String(list).split(",").map((range) => {
    const [first, last = first] = range.split("-");
    return [Number(first || 1), Number(last || Infinity)];
  });
  const isChosen = (_: string, index: number): boolean =>
    ranges.some(([first, last]) => first <= index + 1 && index < last);
  const whole = await run(["-d", delimiter, "-f", "1-", ...files]);
  const lines = whole.stdout.split("\n").slice(0, -1).flatMap((line) => {
    if (!line.includes(delimiter)) return onlyDelimited ? [] : [`${line}\n`];
    return [`${line.split(delimiter).filter(isChosen).join(delimiter)}\n`];
  });
  return { ...whole, stdout: lines.join("") };
}
