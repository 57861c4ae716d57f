// Logs go to stderr, because stdout carries the protocol. Each thread has its own level and its own backlog.
// Writes are asynchronous, so a client that does not read stderr holds up no thread.
import { messageOf } from "./errors.ts";
import { LIMITS } from "./limits.ts";
import { DEFAULT_SETTINGS, type Settings } from "./settings.ts";
import { writeAll } from "./write_all.ts";

type LogLevel = Settings["logLevel"];

/** From the quietest to the most talkative. */
export const LOG_LEVELS: readonly LogLevel[] = ["error", "warn", "info", "debug"];

const FLUSH_MS = 500;

let threshold = DEFAULT_SETTINGS.logLevel;
let backlog = "";
let dropped = 0;
let writing: Promise<void> | undefined;

export function setLogLevel(level: LogLevel): void {
  threshold = level;
}

/** Runs work that may fail without harm, and logs why it did. */
export async function bestEffort<T>(what: string, work: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    log("warn", `Could not ${what}: ${messageOf(error)}`);
    return undefined;
  }
}

/** Logs an exception that no code expected, with its stack and those of its causes. */
export function logBug(error: unknown): void {
  log("error", `Unexpected exception: ${stacksOf(error)}`);
}

function stacksOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause === undefined ? `${error.stack}` : `${error.stack} Caused by: ${stacksOf(error.cause)}`;
}

/** Writes one line, whatever `message` holds. */
export function log(level: LogLevel, message: string): void {
  if (LOG_LEVELS.indexOf(level) > LOG_LEVELS.indexOf(threshold)) return;
  if (backlog.length < LIMITS.unreadLog.value) backlog += lineOf(level, message);
  else dropped++;
  writing ??= writeBacklog();
}

/** Gives this thread's last lines a moment to be written. Call it before the process exits. */
export async function flushLog(): Promise<void> {
  const { promise: timeUp, resolve } = Promise.withResolvers<void>();
  const timer = setTimeout(resolve, FLUSH_MS);
  await Promise.race([writing, timeUp]);
  clearTimeout(timer);
}

function lineOf(level: LogLevel, message: string): string {
  return `fencefs: ${level}: ${message.replace(/\p{Cc}+/gu, " ")}\n`;
}

async function writeBacklog(): Promise<void> {
  while (backlog !== "") {
    const notice = dropped > 0 ? lineOf("warn", `Log lines dropped while stderr was full: ${dropped}.`) : "";
    const text = backlog + notice;
    backlog = "";
    dropped = 0;
    // A client that closed our stderr still wants its answers.
    await writeAll(Deno.stderr, text).catch(() => {});
  }
  writing = undefined;
}
