// Reads the contests of a database that is being imported.

import { type Challenge, KEY_OF_SLUG, listChallenges } from "../club/challenges.ts";
import type { Database } from "../db/database.ts";
import { entriesOf, type Entry, seedsOf } from "./entries.ts";

/** A contest as another database has it. */
export interface ContestCopy {
  contest: Challenge;
  seeds: number[];
  /** Not checked: any program may have written them. */
  settings: unknown;
  entries: Entry[];
  /** How many games count there. */
  games: number;
}

/** Returns the contests in which a game counts. */
export function contestsWithGames(db: Database): ContestCopy[] {
  return listChallenges(db).filter(({ bots }) => bots).flatMap((contest) => {
    const { games } = db.get<{ games: number }>(
      `SELECT count(*) games FROM entries e JOIN entry_games ON entry = e.key
       WHERE challenge = ${KEY_OF_SLUG}`,
      contest.slug,
    )!;
    if (games === 0) return [];
    const settings = latestSettings(db, contest);
    return {
      contest,
      seeds: seedsOf(db, contest),
      settings,
      entries: entriesOf(db, contest),
      games,
    };
  });
}

/** Returns the settings under which a contest's entries were entered, even if none has played. */
export function latestSettings<T>(db: Database, { slug }: Challenge): T | undefined {
  const sql = `SELECT settings FROM contests WHERE challenge = ${KEY_OF_SLUG}`;
  return JSON.parse(db.get<{ settings: string | null }>(sql, slug)!.settings ?? "null") ??
    undefined;
}

/** Whether the session `id` counts in a contest. */
export function isCounted(db: Database, id: string): boolean {
  const sql = "SELECT 1 FROM sessions s JOIN entry_games ON session = s.key WHERE id = ?";
  return db.get(sql, id) !== undefined;
}
