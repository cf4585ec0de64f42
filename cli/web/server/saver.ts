// The server writes without standing still, however long another process holds the database.

import { setImmediate, setTimeout } from "node:timers/promises";
import type { Database } from "../../../replays/store/db/database.ts";
import type { SessionLock } from "../../../replays/store/sessions/locks.ts";
import { saveServed, type Served } from "../../../replays/store/sessions/owners.ts";
import { BUSY, reasonOf } from "../../../replays/store/db/errors.ts";
import { Refused } from "./socket.ts";

/** The longest that the server stands still for another writer, and its pause between tries. */
const PATIENCE_MS = 5, RETRY_MS = 10;

/** Does `write` as soon as no other process is writing. */
export async function retryWhileBusy<T>(db: Database, write: () => T): Promise<T> {
  while (true) {
    try {
      return db.withBusyTimeout(PATIENCE_MS, write);
    } catch (error) {
      if (reasonOf(error) !== BUSY) throw error;
      await setTimeout(RETRY_MS);
    }
  }
}

/** Stores the answers that arrive together in one commit, which costs little more than one would. */
export class Saver {
  #waiting = new Set<Served>();
  #commit: Promise<Set<Served>> | undefined;

  constructor(readonly lock: SessionLock) {}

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
    return retryWhileBusy(this.lock.db, () => saveServed(this.lock, batch));
  }
}
