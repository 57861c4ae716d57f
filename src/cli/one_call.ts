import { Buffer } from "node:buffer";
import type { NextStep } from "../base/errors.ts";
import type { Settings } from "../base/settings.ts";
import { writeAll } from "../base/write_all.ts";
import { Fence } from "../fence/fence.ts";
import { CLOSING_MS, onStopSignal } from "../fence/signals.ts";
import type { Approval, CallReply, CallRequest } from "../threads/core_messages.ts";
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

export type Caller = (request: Pick<CallRequest, "tool" | "args" | "question">) => Promise<CallReply>;

/**
 * Raises the server's fences around the roots, or else the current folder, and runs `work` inside them. A signal to stop
 * cancels its call and, after the rollback, ends the process. A change that was already complete is reported as usual.
 */
export async function insideFences<T>(settings: Settings, work: (call: Caller) => Promise<T>): Promise<T> {
  if (settings.roots.length === 0) addRoot(settings, ".", "write");
  await startAuditLog(settings);
  const fence = new Fence(settings, { approve: (_id, message) => ask(message), progress: () => Promise.resolve() });
  fence.setRoots(settings.roots);
  let signalCode: number | undefined;
  using _listener = onStopSignal(async (exitCode) => {
    signalCode = exitCode;
    await fence.interrupt();
    setTimeout(() => Deno.exit(exitCode), CLOSING_MS);
  });
  let id = 0;
  const call: Caller = async (request) => {
    const reply = await fence.call({ ...request, id: ++id, wantsProgress: false, client: "terminal" });
    const failure = failureOf(reply);
    if (signalCode === undefined || !failure) return reply;
    await fence.close();
    // After a hang-up there is no terminal to write to.
    await writeAll(Deno.stderr, describeFailure(failure)).catch(() => {});
    Deno.exit(signalCode);
  };
  try {
    return await work(call);
  } finally {
    await fence.close();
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
