import type { Work } from "../../session/work.ts";
import { sleep } from "./connect.ts";
import type { Database } from "./database.ts";

/** How long a long job keeps the write lock at a time. */
export const TURN_MS = 15;
/** How long it then leaves the lock free. A server tries again sooner than this. */
export const PAUSE_MS = 15;

/**
 * Runs `work` in a series of short transactions, so that live games are saved in between. A
 * transaction may end at any `yield`, so the database must be valid at each of them.
 */
export function inShortTransactions<T>(db: Database, work: Work<T>): T {
  for (;; sleep(PAUSE_MS)) {
    const step = db.transaction(() => {
      const deadline = performance.now() + TURN_MS;
      let step = work.next();
      while (!step.done && performance.now() < deadline) step = work.next();
      return step;
    });
    if (step.done) return step.value;
  }
}
