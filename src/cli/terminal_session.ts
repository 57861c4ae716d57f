import { Buffer } from "node:buffer";
import type { NextStep } from "../base/errors.ts";
import type { Settings } from "../base/settings.ts";
import { writeAll } from "../base/write_all.ts";
import { Session } from "../host/session.ts";
import { CLOSING_MS, onStopSignal } from "../host/signals.ts";
import type { Approval, CallReply, HistoryQuestion } from "../threads/core_messages.ts";
import { addRoot, startAuditLog } from "./invocation.ts";
import { harmlessText } from "./terminal.ts";

/** What a reply with `isError` holds. */
export interface Failure {
  code: string;
  message: string;
  hint: string;
  next?: NextStep[];
  [detail: string]: unknown;
}

export type Call = (tool: string, args: Record<string, unknown>, question?: HistoryQuestion) => Promise<CallReply>;

/**
 * Runs `work` in a session like a server's, on the roots or else the current folder, with the terminal as its client.
 * A stop signal cancels the running call and ends the process. A change that was already complete is reported as usual.
 */
export async function inTerminalSession<T>(settings: Settings, work: (call: Call) => Promise<T>): Promise<T> {
  if (settings.roots.length === 0) addRoot(settings, ".", "write");
  await startAuditLog(settings);
  const session = new Session(settings);
  const terminal = { client: "terminal", signal: new AbortController().signal, approve: ask };
  let signalCode: number | undefined;
  using _listener = onStopSignal(async (exitCode) => {
    signalCode = exitCode;
    await session.interrupt();
    setTimeout(() => Deno.exit(exitCode), CLOSING_MS);
  });
  const call: Call = async (tool, args, question) => {
    const reply = await session.call(tool, args, terminal, question);
    const failure = failureOf(reply);
    if (signalCode === undefined || !failure) return reply;
    await session.close();
    // After a hang-up there is no terminal to write to.
    await writeAll(Deno.stderr, describeFailure(failure)).catch(() => {});
    Deno.exit(signalCode);
  };
  try {
    return await work(call);
  } finally {
    await session.close();
  }
}

export function failureOf({ isError, content: [block] }: CallReply): Failure | undefined {
  return isError && block.type === "text" ? JSON.parse(block.text).error : undefined;
}

export function describeFailure({ code, message, hint, retryable: _, ...details }: Failure): string {
  const more = Object.entries(details).map(([name, value]) => `${name}: ${JSON.stringify(value)}\n`);
  return harmlessText(`${code}: ${message}\n${more.join("")}${hint}\n`);
}

async function ask(message: string): Promise<Approval> {
  if (!Deno.stdin.isTerminal()) return "unavailable";
  await writeAll(Deno.stderr, `${harmlessText(message)}\nApply this change? [y/N] `);
  const buffer = Buffer.alloc(1024);
  const answer = buffer.toString("utf8", 0, await Deno.stdin.read(buffer) ?? 0);
  return /^y(es)?$/i.test(answer.trim()) ? "approved" : "denied";
}
