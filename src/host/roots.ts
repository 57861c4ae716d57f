import { messageOf } from "../base/errors.ts";
import { log } from "../base/log.ts";
import type { RootRequest, Settings } from "../base/settings.ts";

const WAIT_MS = 3000;

/** Decides which roots apply, from the owner's folders, the client's roots and the roots mode. */
export class Roots {
  /** Resolves to the error if the fences could not be raised around roots that came after the start. */
  readonly failure: Promise<unknown>;
  /** Asks the client for its roots. Whoever has the connection sets it. */
  askClient: () => Promise<string[]> = () => Promise.resolve([]);
  readonly usesClientRoots: boolean;

  readonly #failure = Promise.withResolvers<unknown>();
  #clientPaths: string[] = [];
  #applied?: string;
  #settled?: Promise<void>;
  #lastAsked = 0;
  #lastAnswered = 0;
  #closed = false;

  /** `setRoots` is called at once if the client's roots are not used, and otherwise whenever the roots change. */
  constructor(private readonly settings: Settings, private readonly setRoots: (roots: RootRequest[]) => void) {
    this.failure = this.#failure.promise;
    this.usesClientRoots = settings.rootsMode === "auto"
      ? settings.roots.length === 0
      : settings.rootsMode !== "ignore";
    if (!this.usesClientRoots) this.#apply();
  }

  /** Resolves when a call may go ahead: the client has answered, or has had its 3 seconds. */
  async settled(): Promise<void> {
    if (!this.#settled) this.refresh();
    await this.#settled;
  }

  /** Asks the client again. An answer applies however late it is, unless a newer question has been answered. */
  refresh(): void {
    if (!this.usesClientRoots) return;
    const question = ++this.#lastAsked;
    const answered = this.askClient().then((paths) => {
      if (question < this.#lastAnswered) return;
      this.#lastAnswered = question;
      this.#clientPaths = paths;
    }, (error) => {
      if (!this.#closed) log("warn", `The client's roots could not be read: ${messageOf(error)}`);
    });
    let timer: ReturnType<typeof setTimeout>;
    const waited = new Promise((resolve) => timer = setTimeout(resolve, WAIT_MS))
      .then(() => log("warn", "The client has not sent its roots. Going on without them until it does."));
    this.#settled = Promise.race([answered, waited]).then(() => this.#apply());
    this.#settled.catch(this.#failure.resolve);
    answered.then(() => {
      clearTimeout(timer);
      this.#apply();
    }).catch(this.#failure.resolve);
  }

  close(): void {
    this.#closed = true;
  }

  #apply(): void {
    const roots = this.#combined();
    const key = JSON.stringify(roots);
    if (this.#closed || key === this.#applied) return;
    this.setRoots(roots);
    this.#applied = key;
  }

  #combined(): RootRequest[] {
    const { roots, rootsMode } = this.settings;
    const fromClient = this.#clientPaths.map((path): RootRequest => ({ path, access: "write" }));
    if (fromClient.length === 0) return roots;
    // Read and ask roots stay in every mode, so that a client cannot make them writable by naming their parent.
    const restricted = roots.filter(({ access }) => access !== "write");
    const writable = rootsMode === "union" ? roots.filter(({ access }) => access === "write") : [];
    return [...writable, ...fromClient, ...restricted];
  }
}
