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
export interface BrokerControl {
  /** Answers a new core on `port`. */
  serveCore(coreId: number, setup: CoreSetup, port: MessagePort): Promise<void>;
  /** Starts a launcher, and passes the rest on to its `runCore`. */
  runCore(coreId: number, ...launch: Parameters<Launcher["runCore"]>): Promise<string>;
  /** Makes the store's folder again, which the main thread's Landlock rules forbid. */
  prepareStore(path: string): Promise<StoreLocation>;
  /** Stops answering a core and ends its launcher. After the last core, kills the programs that are still running. */
  releaseCore(coreId: number): Promise<void>;
}
