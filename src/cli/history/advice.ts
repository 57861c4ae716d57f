// Turns an error's next steps into command lines.
import type { NextStep } from "../../base/errors.ts";
import type { Invocation } from "../invocation.ts";
import type { Failure } from "../terminal_session.ts";

/** Turns `undo`, `b3` into a whole command line, for the same folder and store as this one. */
export type Speller = (...words: (string | undefined)[]) => string;

const PLACE_FLAGS = ["root", "allowed-paths", "read-root", "ask-root", "backup-dir"];

export function commandSpeller({ given }: Invocation): Speller {
  const place = given.filter(({ flag }) => PLACE_FLAGS.includes(flag.name)).flatMap((it) => [`--${it.name}`, it.value]);
  return (...words) => ["fencefs", ...words.filter((word) => word !== undefined), ...place].map(quoted).join(" ");
}

function quoted(word: string): string {
  if (Deno.build.os === "windows") return /^[\w.:/\\-]+$/.test(word) ? word : `"${word}"`;
  return /^[\w.:/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** An error's own hint is written for an agent. It is used only where the error has no next step as data. */
export function hintFor({ code, hint, next }: Failure, invocation: Invocation, spell: Speller): string {
  if (code === "APPROVAL_REQUIRED") {
    return "Run it in a terminal, where it can ask you, or without --confirm and --ask-root.";
  }
  return next?.map((step) => describeStep(step, invocation, spell)).join("\n") ?? hint;
}

function describeStep({ action, backup_id, name, force }: NextStep, invocation: Invocation, spell: Speller): string {
  const { command, words, path } = invocation;
  const onlyPath = path === undefined ? [] : ["--path", path];
  switch (action) {
    case "list":
      return `To list the changes and checkpoints here: ${spell("log")}`;
    case "list_trash":
      return `To list the entries: ${spell("trash")}`;
    case "info":
      return `To list its files: ${spell("show", backup_id)}`;
    case "revert": {
      const line = spell("revert", backup_id ?? name, ...onlyPath, force ? "--force" : undefined);
      const isAsked = backup_id === undefined || words.includes(backup_id);
      return isAsked ? `To take back only the agent's lines: ${line}` : `To take back ${backup_id} first: ${line}`;
    }
    case undefined:
      return "--force goes ahead, and keeps what it replaces in the history or the trash.\n" +
        `To see that first: ${spell(command, ...words, ...onlyPath, "--force", "--dry-run")}`;
  }
}
