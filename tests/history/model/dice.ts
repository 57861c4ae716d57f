/** Seeded choices, and names that are never given twice. */
export class Dice {
  #state;
  #serial = 0;

  constructor(seed) {
    this.#state = Math.imul(seed, 2654435761);
  }

  below(limit) {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    return Math.floor(this.#state / 2 ** 32 * limit);
  }

  oneIn = (count) => this.below(count) === 0;
  pick = (items) => items[this.below(items.length)];

  /** The random end keeps the halves of two torn lines from spelling a third. */
  unique(kind) {
    return `${kind}${++this.#serial}-${String(this.below(1e6)).padStart(6, "0")}`;
  }
}
