// The `running_servers` table, by which each server learns of any other on its file.

import type { Database } from "../db/database.ts";
import { type Hold, isInForce } from "./holders.ts";

/** How often a server should call {@link announceServer}. */
export const ANNOUNCE_MS = 10_000;
const EXPIRY_MS = 3 * ANNOUNCE_MS;

/**
 * Records that the server `holder` is running, and returns the holder ids of the others that are.
 */
export function announceServer(db: Database, holder: string): string[] {
  // A copy of the database has its rows too, so each row names its file.
  const file = Deno.realPathSync(db.path);
  return db.transaction(() => {
    db.run("DELETE FROM running_servers WHERE until_ms < ?", Date.now());
    db.run(
      "INSERT OR REPLACE INTO running_servers VALUES (?, ?, ?)",
      holder,
      file,
      Date.now() + EXPIRY_MS,
    );
    const sql =
      "SELECT holder, until_ms untilMs FROM running_servers WHERE file = ? AND holder <> ?";
    return db.all<Hold>(sql, file, holder)
      .filter((hold) => isInForce(hold, EXPIRY_MS)).map((hold) => hold.holder);
  });
}

export function withdrawServer(db: Database, holder: string): void {
  db.run("DELETE FROM running_servers WHERE holder = ?", holder);
}
