// The signals that ask the process to stop.

/** How long a stopping process waits for calls that ignore their cancellation, once changes are unwound. */
export const CLOSING_MS = 2000;

/** Each with the exit code that a shell gives it. On Windows they are the console's events, with Ctrl-Break. */
const STOP_SIGNALS: [Deno.Signal, number][] = [["SIGHUP", 129], ["SIGINT", 130], ["SIGTERM", 143]];
if (Deno.build.os === "windows") STOP_SIGNALS.push(["SIGBREAK", 149]);

/**
 * Calls `stop` in place of ending the process, until the result is disposed of. A second signal does not end it
 * either: a launcher passes on the Ctrl-C that the terminal has already sent to both.
 */
export function onStopSignal(stop: (exitCode: number) => void): Disposable {
  const listeners = new DisposableStack();
  for (const [signal, exitCode] of STOP_SIGNALS) {
    const listener = (): void => stop(exitCode);
    Deno.addSignalListener(signal, listener);
    listeners.defer(() => Deno.removeSignalListener(signal, listener));
  }
  return listeners;
}
