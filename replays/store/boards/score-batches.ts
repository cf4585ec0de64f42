// Reads a whole list of high scores a batch at a time, as it may have hundreds of thousands of
// rows.

import type { Database } from "../db/database.ts";
import { type Filter, IMPORTED } from "../sessions/filter.ts";
import { boardCondition, type HighScore, highScoresWhere, ORDER } from "./scores.ts";

/** The fields that decide which optional columns a board has. */
type Kind = Pick<HighScore, "city" | "rules" | "imported">;

/**
 * Returns the rows that `highScores` would, in batches of `size`, and a sample of each kind of row.
 * The sessions are chosen now, and each batch is read when it is asked for, so no transaction stays
 * open. A session that is deleted meanwhile is left out.
 */
export function highScoreBatches(
  db: Database,
  game: string,
  filter: Filter,
  size: number,
): { kinds: Kind[]; batches: Iterable<HighScore[]> } {
  const [condition, ...values] = boardCondition(db, game, filter);
  const groups = db.all<Omit<Kind, "imported"> & { imported: number }>(
    `SELECT max(city) city, rules, max(${IMPORTED}) imported
     FROM sessions WHERE ${condition} GROUP BY rules`,
    ...values,
  );
  const keys: number[] = JSON.parse(
    db.get<{ keys: string }>(
      `SELECT json_group_array(key ${ORDER}) keys FROM sessions WHERE ${condition}`,
      ...values,
    )!.keys,
  );
  function* batches(): Generator<HighScore[]> {
    for (let start = 0, rank = 0; start < keys.length; start += size) {
      const rows = highScoresWhere(db, [
        "key IN (SELECT value FROM json_each(?)) AND ending IS NOT NULL",
        JSON.stringify(keys.slice(start, start + size)),
      ]);
      for (const row of rows) row.rank = ++rank;
      yield rows;
    }
  }
  const kinds = groups.map((group) => ({ ...group, imported: group.imported === 1 }));
  return { kinds, batches: batches() };
}
