// Writes are retried asynchronously, so a locked database does not block the event loop.

import { setImmediate, setTimeout } from "node:timers/promises";
import type { Database } from "../../../replays/store/db/database.ts";
import { BUSY, reasonOf } from "../../../replays/store/db/errors.ts";
import type { SessionLock } from "../../../replays/store/sessions/locks.ts";
import { saveServed, type Served } from "../../../replays/store/sessions/owners.ts";
import { DisconnectError } from "./socket.ts";

/** The longest that one try may block the event loop while it waits for another writer. */
const BUSY_TIMEOUT_MS = 5;
const RETRY_DELAY_MS = 10;
/** How long a write may still wait for another writer once the server is stopping. */
const LAST_WAIT_MS = 500;

/** When the retries on each connection end, by `performance.now()`. */
const deadlines = new WeakMap<Database, number>();

/** Makes writes that are waiting for a lock fail soon. Their pages have not been answered yet. */
export function stopRetrying(db: Database): void {
  deadlines.set(db, performance.now() + LAST_WAIT_MS);
}

/** Runs `write`, and retries while another process has the database locked. */
export async function retryWhileBusy<T>(db: Database, write: () => T): Promise<T> {
  while (true) {
    try {
      return db.withBusyTimeout(BUSY_TIMEOUT_MS, write);
    } catch (error) {
      if (reasonOf(error) !== BUSY || performance.now() > (deadlines.get(db) ?? Infinity)) {
        throw error;
      }
      await setTimeout(RETRY_DELAY_MS);
    }
  }
}

/**
 * Batches the saves that arrive together into one commit, which costs little more than one save.
 */
export class Saver {
  #waiting = new Set<Served>();
  #commit: Promise<Set<Served>> | undefined;

  constructor(readonly lock: SessionLock) {}

  /** Resolves once the session is in the database. */
  async save(served: Served): Promise<void> {
    this.#waiting.add(served);
    const lost = await (this.#commit ??= this.#write());
    served.owner = undefined;
    if (lost.has(served)) {
      throw new DisconnectError("This game has been deleted, or taken up elsewhere.");
    }
  }

  async #write(): Promise<Set<Served>> {
    await setImmediate();
    const batch = this.#waiting;
    this.#waiting = new Set();
    this.#commit = undefined;
    return retryWhileBusy(this.lock.db, () => saveServed(this.lock, batch));
  }
}
