/** Collects many small pieces without holding an object for each. */
export class ByteWriter {
  #buffer: Uint8Array;
  #length = 0;

  constructor(expectedLength: number) {
    this.#buffer = new Uint8Array(expectedLength);
  }

  write(bytes: Uint8Array): void {
    const length = this.#length + bytes.length;
    if (length > this.#buffer.length) {
      const larger = new Uint8Array(Math.ceil(length * 1.5));
      larger.set(this.bytes);
      this.#buffer = larger;
    }
    this.#buffer.set(bytes, this.#length);
    this.#length = length;
  }

  get length(): number {
    return this.#length;
  }

  get bytes(): Uint8Array {
    return this.#buffer.subarray(0, this.#length);
  }
}
