// The server writes without standing still, however long another process holds the database.

import { setImmediate, setTimeout } from "node:timers/promises";
import type { Database } from "../../../replays/store/database.ts";
import type { Holder } from "../../../replays/store/holds.ts";
import { saveServed, type Served } from "../../../replays/store/served.ts";
import { BUSY, troubleOf } from "../../../replays/store/trouble.ts";
import { Refused } from "./listen.ts";

/** The longest that the server stands still for another writer, and its pause between tries. */
const PATIENCE_MS = 5, RETRY_MS = 10;

/** Does `write` as soon as no other process is writing. */
export async function whenFree<T>(db: Database, write: () => T): Promise<T> {
  while (true) {
    try {
      return db.impatiently(PATIENCE_MS, write);
    } catch (error) {
      if (troubleOf(error) !== BUSY) throw error;
      await setTimeout(RETRY_MS);
    }
  }
}

/** Stores the answers that arrive together in one commit, which costs little more than one would. */
export class Saver {
  #waiting = new Set<Served>();
  #commit: Promise<Set<Served>> | undefined;

  constructor(readonly holder: Holder) {}

  /** Resolves once the session is in the database. */
  async save(served: Served): Promise<void> {
    this.#waiting.add(served);
    const lost = await (this.#commit ??= this.#write());
    served.owner = undefined;
    if (lost.has(served)) throw new Refused("This game has been deleted, or taken up elsewhere.");
  }

  /** Stores what it can of a session whose game has thrown. */
  async saveThrown(served: Served): Promise<void> {
    served.log.stopped = "game_threw";
    await this.save(served).catch(() => {});
  }

  async #write(): Promise<Set<Served>> {
    await setImmediate();
    const batch = this.#waiting;
    this.#waiting = new Set();
    this.#commit = undefined;
    return whenFree(this.holder.db, () => saveServed(this.holder, batch));
  }
}
