/**
 * A cache that drops its least recently used entries once their sizes add up to over `maxSize`. The
 * latest entry is kept whatever its size.
 */
export class LruCache<Value> {
  /** From the least to the most recently used. */
  readonly #entries = new Map<string, { value: Value; size: number }>();
  #size = 0;

  constructor(readonly maxSize: number, readonly sizeOf: (value: Value) => number) {}

  get(key: string): Value | undefined {
    const value = this.take(key);
    if (value !== undefined) this.set(key, value);
    return value;
  }

  /** Removes an entry and returns it, so that nobody else gets it while the caller changes it. */
  take(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    this.#entries.delete(key);
    this.#size -= entry?.size ?? 0;
    return entry?.value;
  }

  set(key: string, value: Value): void {
    this.take(key);
    const size = key.length + this.sizeOf(value);
    for (const oldest of this.#entries.keys()) {
      if (this.#size + size <= this.maxSize) break;
      this.take(oldest);
    }
    this.#entries.set(key, { value, size });
    this.#size += size;
  }
}
