import type { ExecResult } from "just-bash/browser";
import { type Invocation, unsupported } from "./command.ts";

/** The interpreter prints any other directive as it stands, or makes its value up. */
const STAT_DIRECTIVES = /^%[nNsFaA]$/;
const COUNT_WIDTH = 7;

export function stat({ args, run }: Invocation): Promise<ExecResult> {
  const at = args.findIndex((arg) => arg.startsWith("-c"));
  const format = at < 0 ? "" : args[at].slice(2) || (args[at + 1] ?? "");
  const unknown = format.match(/%./g)?.find((directive) => !STAT_DIRECTIVES.test(directive));
  if (!unknown) return run(args);
  throw unsupported(`${unknown} in stat`, "It knows %n, %N, %s, %F, %a and %A. get_file_info gives a file's times.");
}

/** Pads the counts of `uniq -c` to GNU's width, on which `cut -c9-` relies. */
export async function uniq({ args, run }: Invocation): Promise<ExecResult> {
  const result = await run(args);
  if (!args.some((arg) => /^(-[a-z]*c|--count)/.test(arg))) return result;
  const stdout = result.stdout.replace(/(?<=^|\n) *(\d+)/g, (_, count) => count.padStart(COUNT_WIDTH));
  return { ...result, stdout };
}

/** `mv a new/` and `cp a new/` fail if that folder is missing. The interpreter would make a file called `new`. */
export async function intoFolder({ name, args, run, isFolder }: Invocation): Promise<ExecResult> {
  const [source, ...rest] = args.filter((arg) => !arg.startsWith("-"));
  const destination = rest.at(-1);
  if (!destination?.endsWith("/") || await isFolder(destination) || await isFolder(source)) return await run(args);
  return { stdout: "", stderr: `${name}: ${destination}: Not a directory\n`, exitCode: 1 };
}
