import { CLIENT_NAMES } from "./config/clients.ts";
import { root } from "./flag_kinds.ts";
import type { Flag, Invocation } from "./invocation.ts";
import { readBoolean, readChoice, readCount, readPort, readSince, readText } from "./values.ts";

/** A command for people, named by the first argument. */
export interface Command {
  name: string;
  /** What follows the name. */
  usage: string;
  help: string;
  /** Its own flags. It takes the server's too. */
  flags: readonly Flag[];
  /** Each is what follows the name. */
  examples: readonly string[];
  /** Resolves to the exit code. It imports its code when called, so that the server's start pays nothing for it. */
  run(invocation: Invocation): Promise<number>;
}

const ROOT = root("root", "write", "The folder to work in. Default: the current one, if no other is named.");
const JSON_OUTPUT = option("json", "json", "Print JSON.");
const LIMIT: Flag = {
  name: "limit",
  value: "N",
  help: "How many to list. Default: 20.",
  apply: (it, text) => it.limit = readCount(text),
};

const PATH: Flag = {
  name: "path",
  value: "PATH",
  help: "Only this file or folder.",
  apply: (it, text) => it.path = readText(text),
};
const STAT = option("stat", "stat", "Print the files and their line counts, not the patch.");
const UNDO_FLAGS = [
  PATH,
  option("dry-run", "dryRun", "Show what would change, and change nothing."),
  option("force", "force", "Go ahead over a conflict. What it replaces stays in the history or the trash."),
  ROOT,
  JSON_OUTPUT,
];

export const COMMANDS: readonly Command[] = [
  {
    name: "config",
    usage: "--client NAME [DIR...]",
    help: "Print the snippet that makes a client start fencefs with these folders and flags, and say where it goes. " +
      "It never writes a file.",
    flags: [
      {
        name: "client",
        value: "NAME",
        help: `One of ${CLIENT_NAMES.join(", ")}.`,
        apply: (it, text) => it.client = readChoice(text, CLIENT_NAMES),
      },
      {
        name: "from",
        value: "FILE",
        help: "Print this configuration (JSON, JSONC or TOML) with its filesystem server swapped for fencefs.",
        apply: (it, text) => it.from = readText(text),
      },
      {
        name: "wsl",
        value: "DISTRO",
        help: "For a Windows client that starts this Linux build through wsl.exe.",
        apply: (it, text) => it.wsl = readText(text),
      },
    ],
    examples: ["--client cursor ~/code/shop --deny 'customers/'", "--client codex --from ~/.codex/config.toml"],
    run: async (invocation) => (await import("./config/config.ts")).runConfig(invocation),
  },
  {
    name: "doctor",
    usage: "[DIR...]",
    help:
      "Check the roots, the store, the log folder and the programs, and prove each fence by a probe that it refuses. Give it the server's flags. It exits 1 if something is broken.",
    flags: [JSON_OUTPUT],
    examples: ["~/code/shop --landlock require"],
    run: async (invocation) => (await import("./doctor/doctor.ts")).runDoctor(invocation),
  },
  {
    name: "log",
    usage: "[PATH]",
    help: "List the changes made under this folder, or to PATH, newest first, with the checkpoints between them.",
    flags: [
      LIMIT,
      {
        name: "since",
        value: "WHEN",
        help: "Only since an age such as 2h, a date such as 2026-05-31, a change's id or a checkpoint.",
        apply: (it, text) => it.since = readSince(text),
      },
      ROOT,
      JSON_OUTPUT,
    ],
    examples: ["src --limit 50", "--since 2h"],
    run: async (invocation) => (await import("./history/history.ts")).runLog(invocation),
  },
  {
    name: "show",
    usage: "ID [PATH]",
    help: "Show one change as a diff, or its part in PATH.",
    flags: [option("patch", "patch", "Print it as a patch that git apply accepts."), STAT, ROOT, JSON_OUTPUT],
    examples: ["b12", "b12 src/cart.ts", "b12 --patch > b12.patch"],
    run: async (invocation) => (await import("./history/history.ts")).runShow(invocation),
  },
  {
    name: "diff",
    usage: "[FROM]",
    help: "Print one patch of all that agents changed under this folder: since the checkpoint FROM, from the change " +
      "FROM on, or by default in the newest client's run. git apply accepts it.",
    flags: [STAT, PATH, ROOT, JSON_OUTPUT],
    examples: ["--stat", "before-rename > rename.patch"],
    run: async (invocation) => (await import("./history/history.ts")).runDiff(invocation),
  },
  {
    name: "revert",
    usage: "ID...",
    help: "Take back just these changes, or with a checkpoint's name every change since. Later changes and your own " +
      "edits stay.",
    flags: UNDO_FLAGS,
    examples: ["b12 --dry-run", "b12 --path src/cart.ts", "before-rename"],
    run: async (invocation) => (await import("./history/history.ts")).runRevert(invocation),
  },
  {
    name: "undo",
    usage: "[ID]",
    help: "Take back the newest change here. With a change's id, put its files back as they were before it, which " +
      "takes back later changes to them too. With a trash entry's id (sd-...), restore that. An undo can be undone.",
    flags: UNDO_FLAGS,
    examples: ["--dry-run", "b12 --force"],
    run: async (invocation) => (await import("./history/history.ts")).runUndo(invocation),
  },
  {
    name: "redo",
    usage: "",
    help: "Make the change that was last undone again. A new change ends redo.",
    flags: UNDO_FLAGS,
    examples: ["--dry-run"],
    run: async (invocation) => (await import("./history/history.ts")).runRedo(invocation),
  },
  {
    name: "trash",
    usage: "[PATH]",
    help: "List what was deleted under this folder, or under PATH, and can be restored.",
    flags: [LIMIT, ROOT, JSON_OUTPUT],
    examples: ["--root ~/code/shop"],
    run: async (invocation) => (await import("./history/history.ts")).runTrash(invocation),
  },
  {
    name: "audit",
    usage: "",
    help: "List the reads, changes and refusals in the audit log of --log-dir, oldest first, for every user whose " +
      "log you may read.",
    flags: [
      {
        name: "since",
        value: "AGE",
        help: "Only since an age such as 2h, or a date such as 2026-05-31.",
        apply: (it, text) => it.since = readSince(text),
      },
      PATH,
      option("refused", "refused", "Only the calls that ended in an error."),
      JSON_OUTPUT,
    ],
    examples: ["--log-dir /var/log/fencefs --since 2h", "--path customers --refused"],
    run: async (invocation) => (await import("./audit.ts")).runAudit(invocation),
  },
  {
    name: "review",
    usage: "[DIR...]",
    help: "Open a page in the browser that shows what agents changed in these folders, and takes changes back.",
    flags: [
      {
        name: "port",
        value: "N",
        help: "The port on 127.0.0.1. Default: any free one.",
        apply: (it, text) => it.port = readPort(text),
      },
      option("no-open", "noOpen", "Only print the address."),
    ],
    examples: ["~/code/shop", "--port 8123 --no-open"],
    run: async (invocation) => (await import("./review.ts")).runReview(invocation),
  },
  {
    name: "call",
    usage: "TOOL [JSON | key=value...]",
    help: "Make one tool call, inside the same fences as the server. It exits 1 if the call fails.",
    flags: [ROOT],
    examples: ["help", "read_file path=README.md head=20", "backup action=checkpoint name=start"],
    run: async (invocation) => (await import("./call.ts")).runCall(invocation),
  },
];

function option(
  name: string,
  field: "json" | "force" | "dryRun" | "patch" | "stat" | "noOpen" | "refused",
  help: string,
): Flag {
  return { name, help, apply: (it, text) => it[field] = readBoolean(text) };
}
