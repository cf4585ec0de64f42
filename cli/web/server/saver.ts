import { setImmediate } from "node:timers/promises";
import type { Database } from "../../../replays/store/database.ts";
import { saveServed, type Served } from "../../../replays/store/served.ts";
import { BUSY, troubleOf } from "../../../replays/store/trouble.ts";

/** The longest that the server stands still for another writer, and its pause between tries. */
const PATIENCE_MS = 5, RETRY_MS = 10;

/** Stores the answers that arrive together in one commit, which costs little more than one would. */
export class Saver {
  readonly #waiting = new Set<Served>();
  #commit: Promise<Set<Served>> | undefined;

  constructor(readonly db: Database) {}

  /** Resolves once the session is in the database, or with false if it has been deleted there. */
  async save(served: Served): Promise<boolean> {
    this.#waiting.add(served);
    const deleted = await (this.#commit ??= this.#write());
    served.owner = undefined;
    return !deleted.has(served);
  }

  async #write(): Promise<Set<Served>> {
    await setImmediate();
    try {
      while (true) {
        try {
          return this.db.impatiently(PATIENCE_MS, () => saveServed(this.db, this.#waiting));
        } catch (error) {
          if (troubleOf(error) !== BUSY) throw error;
          await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
        }
      }
    } finally {
      this.#waiting.clear();
      this.#commit = undefined;
    }
  }
}
