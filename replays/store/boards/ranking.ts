// Decides which sessions are ranked, and ensures that only one copy of a play-through is.

import { InputError } from "../../../games/core/errors.ts";
import type { Game } from "../../../games/core/game.ts";
import { changedOptions } from "../../../games/core/options.ts";
import { Cursor } from "../../session/cursor.ts";
import type { Header } from "../../session/header.ts";
import { isDecided, type Log } from "../../session/log.ts";
import { playerEntries } from "../../session/seats.ts";
import type { Database } from "../db/database.ts";
import { FORFEITED, keyOf } from "../sessions/seat-rows.ts";

/** Why a session is not ranked: the values of `sessions.unranked`, and what they mean. */
export const UNRANKED = {
  branch: "continued from another session",
  script: "played by a script",
  bot: "played by a bot",
  library: "played by a program",
  challenge: "played in a challenge",
  seed: "played from a chosen seed",
  options: "played with changed options",
  guest: "played as a guest",
  self: "played against oneself",
  aborted: "over before every player had moved",
  duplicate: "a copy of a ranked game",
} as const;
export type Unranked = keyof typeof UNRANKED;

/**
 * Returns why a session is not ranked, or null if it is. For an attempt at a challenge it returns
 * `seed`, because the header does not record the challenge; club/attempts.ts corrects that.
 */
export function whyUnranked(game: Game, header: Header | Log): Unranked | null {
  if (header.parent !== null) return "branch";
  for (const { origin } of playerEntries(header)) if (origin !== "live") return origin;
  if (!header.freshSeed) return "seed";
  const changed = Object.keys(changedOptions(game, game.options(header.options)));
  if (changed.some((key) => !game.freeOptions?.includes(key))) return "options";
  if (!header.seats) return game.league && header.city === null ? "guest" : null;
  const keys = header.seats.map(keyOf);
  if (keys.includes(null)) return "guest";
  if (new Set(keys).size < keys.length) return "self";
  return "inputs" in header && isUnplayed(game, header) ? "aborted" : null;
}

/**
 * Whether a match was decided before every seat had moved, by an abort or in any other way. A log
 * does not say which seat gave each input, so the first steps are run again.
 */
function isUnplayed(game: Game, log: Log): boolean {
  if (!isDecided(log)) return false;
  try {
    const cursor = new Cursor(game, log);
    while (cursor.session.unmovedSeats.length > 0 && !cursor.atEnd) cursor.forward();
    return cursor.session.unmovedSeats.length > 0;
  } catch (error) {
    // A game that does not play the same way twice must still be stored. `verify` reports it.
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** Called with a decided match that is stored. Unranks it if a seat never moved. */
export function unrankIfUnplayed(db: Database, game: Game, log: Log): void {
  if (whyUnranked(game, log) !== "aborted") return;
  const sql = "UPDATE sessions SET unranked = 'aborted' WHERE id = ? AND unranked IS NULL";
  db.run(sql, log.id);
}

type Seeded = Pick<Header, "game" | "seed">;

/** A condition on a row of `sessions`: an import created the session, rather than extending it. */
export const BEGAN_ELSEWHERE =
  "EXISTS (SELECT 1 FROM imported_sessions WHERE session = key AND NOT began_here)";

/**
 * Selects the decided sessions with a given game, fresh seed and value of `unranked`. A fresh seed
 * is drawn only once, so such sessions are copies of one play-through. The copy that should be
 * ranked comes first: a session begun in this database, and then the earliest. The query is a union
 * so that each half can use an index.
 */
const COPIES = `WITH same AS NOT MATERIALIZED (
    SELECT *, ${BEGAN_ELSEWHERE} elsewhere FROM sessions
    WHERE game = ?1 AND seed = ?2 AND unranked IS ?3 AND fresh_seed = 1)
  SELECT id FROM (
    SELECT id, elsewhere, started_ms FROM same WHERE ending IS NOT NULL
    UNION ALL SELECT id, elsewhere, started_ms FROM same WHERE ${FORFEITED})
  ORDER BY elsewhere, started_ms, id`;

/** The ids of two copies of one play-through. */
export interface Copies {
  ranked: string;
  duplicate: string;
}

/**
 * Called when a session finishes. If two copies of the play-through are then ranked, marks one as a
 * duplicate and returns both ids.
 */
export function demoteDuplicate(db: Database, { game, seed }: Seeded): Copies | undefined {
  const [first, second] = db.all<{ id: string }>(COPIES, game, seed, null);
  if (!second) return;
  db.run("UPDATE sessions SET unranked = 'duplicate' WHERE id = ?", second.id);
  return { ranked: first.id, duplicate: second.id };
}

/** Called when a session is deleted. If no ranked copy remains, ranks the first duplicate. */
export function promoteDuplicate(db: Database, { game, seed }: Seeded): void {
  if (db.get(COPIES, game, seed, null)) return;
  db.run(`UPDATE sessions SET unranked = NULL WHERE id = (${COPIES})`, game, seed, "duplicate");
}
