import type { JournalPaths } from "../../policy/journal_paths.ts";
import type { CoreSetup } from "../../threads/core_messages.ts";
import type { Job } from "../../threads/job.ts";
import { withReserve } from "./reserve.ts";
import { Store } from "./store.ts";

/**
 * A core's one connection to the store. It opens on first use, and again when someone has replaced the database.
 * There is never a second, because closing any handle of a file drops all of the process's POSIX locks on it.
 */
export class Connection {
  #store?: Promise<Store>;
  #empty?: Promise<Store>;

  constructor(private readonly setup: CoreSetup, private readonly paths: JournalPaths) {}

  /** The store as it is, in any known format, or an empty one if there is none. */
  async forReading(): Promise<Store> {
    if (this.setup.store.problem || Store.exists(this.setup, this.paths)) {
      const store = await this.#current();
      // Even a reader needs room for the index of SQLite's log.
      if (await withReserve(this.paths, () => Promise.resolve(store.prepareForReading()))) return store;
    }
    return await (this.#empty ??= Store.empty(this.setup, this.paths));
  }

  async forWriting(job: Job): Promise<Store> {
    const store = await this.#current();
    await store.prepareForWriting(job);
    return store;
  }

  async close(): Promise<void> {
    const open = [this.#store, this.#empty];
    this.#store = undefined;
    this.#empty = undefined;
    for (const store of open) (await store?.catch(() => undefined))?.close();
  }

  async #current(): Promise<Store> {
    const opening = this.#store ??= Store.open(this.setup, this.paths);
    const store = await opening.catch((error) => {
      if (this.#store === opening) this.#store = undefined;
      throw error;
    });
    if (store.isCurrent) return store;
    if (this.#store === opening) {
      this.#store = undefined;
      store.close();
    }
    return await this.#current();
  }
}
