// Runs a history command in a session, and prints its output or its error.
import { writeAll } from "../../base/write_all.ts";
import { currentMachine } from "../../fence/machine.ts";
import { locateStore } from "../../fence/store_location.ts";
import type { Questions } from "../../history/mod.ts";
import type { CallReply } from "../../threads/core_messages.ts";
import type { BackupArgs } from "../../tools/backup/mod.ts";
import { adaptForPeople, type Invocation } from "../invocation.ts";
import { harmlessJson, harmlessLine, paint } from "../terminal.ts";
import { type Call, describeFailure, type Failure, failureOf, inTerminalSession } from "../terminal_session.ts";
import { commandSpeller, hintFor, type Speller } from "./advice.ts";
import type { Page } from "./views.ts";

export interface HistoryClient {
  ask<Name extends keyof Questions>(
    name: Name,
    ...request: Parameters<Questions[Name]>
  ): Promise<Awaited<ReturnType<Questions[Name]>>>;
  /** Changes go through the `backup` tool, so they are approved, counted and logged as an agent's are. */
  backup<Result>(args: Partial<BackupArgs>): Promise<Result>;
  spell: Speller;
}

export interface Output extends Page {
  /** What --json prints. */
  data: object;
  /** In place of `body`: bytes for another program. The advice then goes to stderr. */
  raw?: Uint8Array;
}

export class Refusal extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

/** Resolves to the exit code. With "read", the core recovers nothing and takes no lock. */
export async function runCommand(
  invocation: Invocation,
  access: "read" | "change",
  work: (session: HistoryClient) => Promise<Output>,
): Promise<number> {
  const { settings, json } = invocation;
  adaptForPeople(settings);
  if (access === "read") settings.readonly = true;
  const store = locateStore(settings, currentMachine()).path;
  const storeLine = `Store: ${store}`;
  const spell = commandSpeller(invocation);
  try {
    const { data, body, advice, raw } = await inTerminalSession(settings, (call) => work(historyClient(call, spell)));
    if (json) await writeAll(Deno.stdout, harmlessJson({ store, ...data }));
    else if (raw) {
      await writeAll(Deno.stdout, raw);
      await writeAll(Deno.stderr, advice.map((line) => `${harmlessLine(line)}\n`).join(""));
    } else {
      const footer = [...advice, storeLine].map((line) => paint("dim", harmlessLine(line)));
      await writeAll(Deno.stdout, `${[...body, "", ...footer].join("\n")}\n`);
    }
    return 0;
  } catch (refusal) {
    if (!(refusal instanceof Refusal)) throw refusal;
    const error: Failure = { ...refusal.failure, hint: hintFor(refusal.failure, invocation, spell) };
    const { next: _next, conflicts: _conflicts, ...inWords } = error;
    if (json) await writeAll(Deno.stdout, harmlessJson({ store, error }));
    else await writeAll(Deno.stderr, `${describeFailure(inWords)}${harmlessLine(storeLine)}\n`);
    return 1;
  }
}

function historyClient(call: Call, spell: Speller): HistoryClient {
  const succeeded = (reply: CallReply): CallReply => {
    const failure = failureOf(reply);
    if (failure) throw new Refusal(failure);
    return reply;
  };
  return {
    async ask(name, ...[request]) {
      const reply = await call("backup", { action: name }, { name, request });
      return succeeded(reply).answer as never;
    },
    backup: async <Result>(args: Partial<BackupArgs>) =>
      succeeded(await call("backup", args)).structuredContent as Result,
    spell,
  };
}
