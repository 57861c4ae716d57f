// What the main thread asks of the broker and the launcher, to start and stop a core.
import type { CoreSetup, StoreLocation } from "./core_messages.ts";

/** Real paths that exist: folders, or under `read` single files. Whatever is writable is readable too. */
export interface LandlockRules {
  read: string[];
  write: string[];
}

/** One core, and the fences to put around it. */
export interface Launch {
  setup: CoreSetup;
  permissions: Deno.PermissionOptions;
  landlock?: LandlockRules;
}

/** Starts a core away from the main thread, whose own Landlock rules can never be widened. */
export interface Launcher {
  /** Settles only if the core dies or cannot start, and then with the reason. */
  runCore(launch: Launch, hostPort: MessagePort, brokerPort: MessagePort): Promise<string>;
  stopCore(): Promise<void>;
}

/** Served to the main thread only, never on a core's port. */
export interface BrokerControl extends Launcher {
  /** Answers a new core on `port`, and stops answering the one before. */
  serveCore(setup: CoreSetup, port: MessagePort): Promise<void>;
  /** Makes the store's folder again, which the main thread's Landlock rules forbid. */
  prepareStore(path: string): Promise<StoreLocation>;
  /** Kills the programs that are still running for a core that has ended. */
  stopPrograms(): Promise<void>;
}
