import { root } from "./flag_kinds.ts";
import type { Flag, Invocation } from "./invocation.ts";
import { readBoolean } from "./values.ts";

/** A command for people, named by the first argument. */
export interface Command {
  name: string;
  /** What follows the name. */
  usage: string;
  help: string;
  /** Its own flags. It takes the server's too. */
  flags: readonly Flag[];
  /** Resolves to the exit code. It imports its code when called, so that the server's start pays nothing for it. */
  run(invocation: Invocation): Promise<number>;
}

export const COMMANDS: readonly Command[] = [
  {
    name: "call",
    usage: "TOOL [JSON | key=value...]",
    help: "Make one tool call, inside the same fences as the server. It exits 1 if the call fails.",
    flags: [root("root", "write", "For call: the folder to work in. Default: the current one, if no other is named.")],
    run: async (invocation) => (await import("./call.ts")).runCall(invocation),
  },
  {
    name: "doctor",
    usage: "[DIR...]",
    help:
      "Check the roots, the store and the programs, and prove each fence by a probe that it refuses. Give it the server's flags. It exits 1 if something is broken.",
    flags: [{ name: "json", help: "For doctor: print JSON.", apply: (it, text) => it.json = readBoolean(text) }],
    run: async (invocation) => (await import("./doctor/doctor.ts")).runDoctor(invocation),
  },
];
