// The backup tool's hints name its actions and arguments. A person needs commands and flags.
import type { Invocation } from "../invocation.ts";
import type { Failure } from "../one_call.ts";

/** Turns `undo b3` into a whole command line, for the same folder and store as this one. */
export type Speller = (words: string) => string;

const PLACE_FLAGS = ["root", "allowed-paths", "read-root", "ask-root", "backup-dir"];

export function commandSpeller({ given }: Invocation): Speller {
  const place = given.filter(({ flag }) => PLACE_FLAGS.includes(flag.name));
  return (words) => ["fencefs", words, ...place.map(({ name, value }) => `--${name} ${quoted(value)}`)].join(" ");
}

function quoted(word: string): string {
  if (Deno.build.os === "windows") return /^[\w.:/\\-]+$/.test(word) ? word : `"${word}"`;
  return /^[\w.:/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function forPeople(failure: Failure, { words: [id] }: Invocation, spell: Speller): Failure {
  const preview = spell(["undo", id, "--force --dry-run"].filter(Boolean).join(" "));
  const rewordings: [RegExp, (match: string[]) => string][] = [
    [/force: true (.*)/s, ([, effect]) => `--force ${effect} To see that first: ${preview}`],
    [/\bsd_id\b/, () => `To list the entries: ${spell("trash")}`],
    [/--backup-dir/, () => "Give --backup-dir a folder that you can write."],
    [/backup info/, () => `To list its files: ${spell(`show ${id}`)}`],
    [/\bbackup(_id| list| action)\b/, () => `To list the changes under this folder: ${spell("log")}`],
  ];
  for (const [pattern, reword] of rewordings) {
    const match = pattern.exec(failure.hint);
    if (match) return { ...failure, hint: reword(match) };
  }
  if (failure.code !== "APPROVAL_REQUIRED") return failure;
  return { ...failure, hint: "Run it in a terminal, where it can ask you, or without --confirm and --ask-root." };
}
