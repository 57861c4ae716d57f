/** A reserved place in a `Queue`. */
export interface Place {
  /** Resolves once every earlier place has been left. */
  readonly turn: Promise<void>;
  /** Gives the place up, before its turn or after. Leaving twice does no harm. */
  leave(): void;
}

/** Lets asynchronous work take turns, first come, first served. */
export class Queue {
  #allLeft: Promise<void> = Promise.resolve();

  /** Takes the last place at once. Whoever comes later waits until it is left. */
  reserve(): Place {
    const turn = this.#allLeft;
    const left = Promise.withResolvers<void>();
    this.#allLeft = turn.then(() => left.promise);
    return { turn, leave: left.resolve };
  }

  /** Runs `work` in its turn. A failure reaches only its own caller. */
  async run<T>(work: () => T | Promise<T>): Promise<T> {
    const place = this.reserve();
    try {
      await place.turn;
      return await work();
    } finally {
      place.leave();
    }
  }
}
