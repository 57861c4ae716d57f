// Logs go to stderr, because stdout carries the protocol. Each thread has its own level.
import { messageOf } from "./errors.ts";
import { DEFAULT_SETTINGS, type Settings } from "./settings.ts";

type LogLevel = Settings["logLevel"];

/** From the quietest to the most talkative. */
export const LOG_LEVELS: readonly LogLevel[] = ["error", "warn", "info", "debug"];

let threshold = DEFAULT_SETTINGS.logLevel;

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
  try {
    console.error(`fencefs: ${level}: ${message.replace(/\p{Cc}+/gu, " ")}`);
  } catch {
    // A client that closed our stderr still wants its answers.
  }
}
