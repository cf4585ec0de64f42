/** A map whose entries are dropped `lifeMs` after they were set. */
export class ExpiringMap<Value> {
  /** In the order in which they expire. */
  readonly #entries = new Map<string, { value: Value; expiresAt: number }>();

  constructor(readonly lifeMs: number) {}

  get(key: string): Value | undefined {
    this.#dropExpired();
    return this.#entries.get(key)?.value;
  }

  set(key: string, value: Value): void {
    this.#dropExpired();
    this.#entries.delete(key);
    this.#entries.set(key, { value, expiresAt: performance.now() + this.lifeMs });
  }

  #dropExpired(): void {
    for (const [key, { expiresAt }] of this.#entries) {
      if (expiresAt > performance.now()) return;
      this.#entries.delete(key);
    }
  }
}
