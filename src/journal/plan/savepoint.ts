/** Lets a plan drop what a failed piece of work added to it. */
export class Savepoint {
  /** Undefined outside `run`, where keeping old states would only cost memory. */
  #undos?: (() => void)[];

  /** Records how to reverse one mutation of the plan. */
  onFailure(undo: () => void): void {
    this.#undos?.push(undo);
  }

  /** `Object.assign` that a failure reverses. */
  assign<Target extends object>(target: Target, changes: Partial<Target>): void {
    const old = Object.fromEntries(Object.keys(changes).map((key) => [key, target[key as keyof Target]]));
    this.onFailure(() => Object.assign(target, old));
    Object.assign(target, changes);
  }

  /** `Map.set` that a failure reverses. Undefined removes the key. */
  set<Key, Value>(map: Map<Key, Value>, key: Key, value: Value | undefined): void {
    const put = (next: Value | undefined): unknown => next === undefined ? map.delete(key) : map.set(key, next);
    const old = map.get(key);
    this.onFailure(() => put(old));
    put(value);
  }

  /** Runs `work`, and reverses its mutations if it throws. Calls do not nest. */
  async run<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#undos = [];
    try {
      return await work();
    } catch (error) {
      for (const undo of this.#undos.reverse()) undo();
      throw error;
    } finally {
      this.#undos = undefined;
    }
  }
}
