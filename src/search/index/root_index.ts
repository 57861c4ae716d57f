// The life of one root's index: when it is built, caught up, started again and turned off.
import { messageOf } from "../../base/errors.ts";
import { collectGarbageOver } from "../../base/garbage.ts";
import { bestEffort, log } from "../../base/log.ts";
import type { AllowedPath } from "../../disk/allowed_path.ts";
import { identityOf } from "../../disk/reading.ts";
import type { IndexStatus, Needles } from "../../threads/index_messages.ts";
import { FolderTable } from "./table.ts";
import { hasFiles, mayHoldHardLink, type Session, update, type UpdateContext } from "./update.ts";

const FEWEST_FILES = 5000;
/** Updates wait this long, so that the search that prompted them goes first. */
const DEBOUNCE_MS = 250;
const RETRY_MS = { smallTree: 60_000, failure: 600_000 };
/** With more files forgotten than this, ripgrep is quicker until the index has caught up. */
const MOST_FORGOTTEN = 2000;
/** A sweep that loses its session is tried again, but not for ever in a tree that keeps overflowing the queue. */
const MOST_SWEEPS = 3;
/** A sweep of a large tree leaves more than this behind. */
const GARBAGE_MB = 24;

interface LiveSession extends Session {
  rootIdentity?: string;
  /** The table's size after the last update. Undefined until the first has ended. */
  files?: number;
  /** New entries that no update has reached yet. */
  arrivals: Set<AllowedPath>;
}

export class RootIndex {
  #session?: LiveSession;
  #off?: { reason: string; until: number };
  #updating?: Promise<void>;
  #isUpdateDue = false;
  /** Queries take turns, so that none returns before the events of an earlier one are applied. */
  #lastQuery: Promise<unknown> = Promise.resolve();

  /** @param isEager Index a tree of any size, and make queries wait for that. */
  constructor(
    private readonly root: AllowedPath,
    private readonly isEager: boolean,
    private readonly context: UpdateContext,
  ) {}

  async status(): Promise<IndexStatus> {
    const isReady = await this.#catchUp() !== undefined;
    if (this.#off) return { state: "off", reason: this.#off.reason, files: 0 };
    if (!isReady) this.updateSoon();
    return { state: isReady ? "ready" : "building", files: this.#session?.table.files ?? 0 };
  }

  /** The table, with every change so far applied. Undefined if the index is not ready. It never rejects. */
  async query(needles?: Needles): Promise<{ table: FolderTable; ruledOut?: Uint32Array } | undefined> {
    if (this.isEager) {
      await this.#catchUp();
      await this.#update();
    }
    const answer = await this.#catchUp(needles);
    if (!answer) this.updateSoon();
    return answer;
  }

  updateSoon(): void {
    if (this.#isUpdateDue || this.#isResting) return;
    this.#isUpdateDue = true;
    Deno.unrefTimer(setTimeout(async () => {
      await this.#updating;
      this.#isUpdateDue = false;
      await this.#update();
    }, DEBOUNCE_MS));
  }

  get #isResting(): boolean {
    return this.#off !== undefined && performance.now() < this.#off.until;
  }

  #catchUp(needles?: Needles): ReturnType<RootIndex["query"]> {
    const answer = this.#lastQuery.then(() => this.#applyEvents(needles)).catch((error) => {
      log("info", `The index will be built again: ${messageOf(error)}`);
      return this.#endSession();
    });
    this.#lastQuery = answer;
    return answer;
  }

  async #applyEvents(needles?: Needles): ReturnType<RootIndex["query"]> {
    const session = this.#session;
    // The broker is busy during a sweep, and the events can wait.
    if (session?.files === undefined) return undefined;
    const { table, arrivals } = session;
    const { broker, policy } = this.context;
    const answer = await broker.queryIndex(session.name, needles);
    if (session !== this.#session) return undefined;
    if (!answer || identityOf(this.root) !== session.rootIdentity) return this.#endSession();
    for (const { folder, name } of table.apply(answer.events)) arrivals.add(policy.child(folder, name, false));
    if (mayHoldHardLink(arrivals, policy)) return this.#endSession();
    if (answer.events.length > 0) this.updateSoon();
    const isReady = table.get(this.root.real) && session.files - table.files <= MOST_FORGOTTEN;
    return isReady ? { table, ruledOut: answer.ruledOut } : undefined;
  }

  #update(): Promise<void> {
    if (this.#isResting) return Promise.resolve();
    return this.#updating ??= this.#runUpdate()
      .catch((error) => this.#turnOff(messageOf(error), RETRY_MS.failure))
      .finally(() => {
        this.#updating = undefined;
      });
  }

  async #runUpdate(): Promise<void> {
    const { broker, policy } = this.context;
    if (!this.#session && !this.isEager && !await hasFiles(this.root, FEWEST_FILES, policy)) {
      return this.#turnOff("the tree has fewer than 5,000 files, and is quick to search without", RETRY_MS.smallTree);
    }
    this.#off = undefined;
    for (let attempt = 0; attempt < MOST_SWEEPS; attempt++) {
      const session = this.#session ??= await this.#openSession();
      const reached = [...session.arrivals];
      if (await update(session, this.context) && await broker.saveIndex(session.name, session.files === undefined)) {
        if (mayHoldHardLink(reached, policy)) return this.#endSession();
        for (const path of reached) session.arrivals.delete(path);
        session.files = session.table.files;
        return await collectGarbageOver(GARBAGE_MB);
      }
      this.#endSession();
    }
  }

  async #openSession(): Promise<LiveSession> {
    const { root } = this;
    const rootIdentity = identityOf(root);
    const name = await this.context.broker.openIndex(root.real);
    return { name, root, rootIdentity, table: new FolderTable(), arrivals: new Set() };
  }

  #turnOff(reason: string, retryMs: number): void {
    this.#off = { reason, until: performance.now() + retryMs };
    this.#endSession();
  }

  #endSession(): undefined {
    const session = this.#session;
    this.#session = undefined;
    if (session) bestEffort("close the index", () => this.context.broker.closeIndex(session.name));
  }
}
