// Stores the secret behind the seeds of `eval --hidden --record`, so that the batch can be resumed.

import type { Database } from "../db/database.ts";

/**
 * Returns the secret left by an interrupted run of the batch, or else stores and returns `fresh`.
 */
export function getOrStoreSecret(db: Database, batch: string, fresh: string): string {
  db.run("INSERT INTO batches VALUES (?, ?) ON CONFLICT DO NOTHING", batch, fresh);
  return db.get<{ secret: string }>("SELECT secret FROM batches WHERE id = ?", batch)!.secret;
}

/** Deletes a finished batch's secret, so that the next identical batch gets new seeds. */
export function deleteSecret(db: Database, batch: string): void {
  db.run("DELETE FROM batches WHERE id = ?", batch);
}
