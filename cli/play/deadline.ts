// Tells a player at a terminal when the deadline of their challenge moves or passes.

import { describeDeadline } from "../../replays/reports/times.ts";
import { challengeOf } from "../../replays/store/club/challenges.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { DatabaseError } from "../../replays/store/db/errors.ts";
import type { Screen } from "../terminal/screen.ts";

const CHECK_MS = 1000;

/** Announces each change on `screen`. Returns undefined unless the session `id` is an attempt. */
export function watchDeadline(db: Database, id: string, screen: Screen): Disposable | undefined {
  let known = challengeOf(db, id);
  if (!known) return;
  const timer = setInterval(() => {
    try {
      const challenge = challengeOf(db, id);
      if (
        !challenge || (challenge.closesMs === known!.closesMs && challenge.open === known!.open)
      ) {
        return;
      }
      known = challenge;
      const news = challenge.open
        ? `New deadline: ${describeDeadline({ ...challenge, name: "it" })}`
        : "The challenge has closed, so this round does not count. The game is kept.";
      screen.announce(news);
    } catch (error) {
      // The recorder reports a database that has failed.
      if (!(error instanceof DatabaseError)) throw error;
    }
  }, CHECK_MS);
  return { [Symbol.dispose]: () => clearInterval(timer) };
}
