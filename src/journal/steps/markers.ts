import type { AllowedPath } from "../../disk/allowed_path.ts";
import { rename, touch, writeUnsynced } from "../../disk/changing/files.ts";
import { removeTree, syncFolder } from "../../disk/changing/folders.ts";
import { list, stat } from "../../disk/reading.ts";
import type { JournalPaths } from "../../policy/journal_paths.ts";

/** The stage of a change after every step has been through unwinding. */
export const UNWOUND = -1;

/** "torn": the step is writing in place. "pending": reverting it failed on I/O, or waits for one that did. */
type Flag = "torn" | "pending";

/**
 * How far an unfinished change has got. It is kept in the names of empty files, so that unwinding can go on when the
 * store's disk is full: `TOKEN.STAGE` for the stage, and `TOKEN-FLAG-INDEX` for a step.
 */
export class Markers {
  /** The earlier stages are complete, and the later ones untouched. No file means stage 0. */
  stage = 0;
  #stageFile?: AllowedPath;
  readonly #flags = new Set<string>();

  constructor(private readonly paths: JournalPaths, private readonly token: string) {}

  /** Removes the markers of finished changes, which a process can leave when it dies. */
  static async removeStrays(paths: JournalPaths, unfinished: () => { token: string }[]): Promise<void> {
    // Listed first: a live change's row is there before its markers are.
    const entries = list(paths.inStore("progress"));
    const tokens = unfinished().map(({ token }) => token);
    for (const { name } of entries) {
      if (!tokens.some((token) => name.startsWith(token))) await removeTree(paths.inStore("progress", name));
    }
  }

  /** Picks up what another process left. */
  load(): void {
    for (const { name } of list(this.paths.inStore("progress"))) {
      if (name.startsWith(`${this.token}-`)) this.#flags.add(name);
      if (!name.startsWith(`${this.token}.`)) continue;
      this.#stageFile = this.#file(name);
      this.stage = Number(name.slice(this.token.length + 1));
    }
  }

  /** When the present stage began. Undefined for the first. */
  get stageBegan(): number | undefined {
    return this.#stageFile && stat(this.#stageFile)?.modified?.getTime();
  }

  async moveTo(stage: number): Promise<void> {
    if (stage === this.stage) return;
    const next = this.#file(`${this.token}.${stage}`);
    if (this.#stageFile) {
      touch(this.#stageFile);
      await rename(this.#stageFile, next);
    } else writeUnsynced(next);
    this.#stageFile = next;
    this.stage = stage;
    this.#sync();
  }

  has(flag: Flag, step: number): boolean {
    return this.#flags.has(this.#nameOf(flag, step));
  }

  set(flag: Flag, step: number): void {
    if (this.has(flag, step)) return;
    this.#flags.add(this.#nameOf(flag, step));
    writeUnsynced(this.#file(this.#nameOf(flag, step)));
    this.#sync();
  }

  async clear(flag: Flag, step: number): Promise<void> {
    if (!this.has(flag, step)) return;
    await removeTree(this.#file(this.#nameOf(flag, step)));
    this.#flags.delete(this.#nameOf(flag, step));
    this.#sync();
  }

  async removeAll(): Promise<void> {
    for (const name of this.#flags) await removeTree(this.#file(name));
    if (this.#stageFile) await removeTree(this.#stageFile);
  }

  #nameOf(flag: Flag, step: number): string {
    return `${this.token}-${flag}-${step}`;
  }

  #file(name: string): AllowedPath {
    return this.paths.inStore("progress", name);
  }

  #sync(): void {
    syncFolder(this.paths.inStore("progress"));
  }
}
