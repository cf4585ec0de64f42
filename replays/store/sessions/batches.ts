// Stores the secret behind the seeds of `eval --hidden --record`, so that the batch can be resumed,
// and the keys from which the parts of such a batch derive theirs.

import type { Database } from "../db/database.ts";

/** Returns the secret that an unfinished run of the batch has left, if any. */
export function storedSecret(db: Database, batch: string): string | undefined {
  return db.get<{ secret: string }>("SELECT secret FROM batches WHERE id = ?", batch)?.secret;
}

/**
 * Returns the secret left by an interrupted run of the batch, or else stores and returns `fresh`.
 */
export function getOrStoreSecret(db: Database, batch: string, fresh: string): string {
  db.run("INSERT INTO batches VALUES (?, ?) ON CONFLICT DO NOTHING", batch, fresh);
  return storedSecret(db, batch)!;
}

/**
 * Deletes a finished batch's secret, so that the next identical batch gets new seeds. Returns
 * whether it had one.
 */
export function deleteSecret(db: Database, batch: string): boolean {
  return db.run("DELETE FROM batches WHERE id = ?", batch) > 0;
}

/** Returns every unfinished batch's id and secret. */
export function storedSecrets(db: Database): { id: string; secret: string }[] {
  return db.all("SELECT id, secret FROM batches");
}

/** Returns the database's random keys, latest first. A file of an earlier format has none. */
export function partKeys(db: Database): string[] {
  return db.all<{ secret: string }>("SELECT secret FROM part_keys ORDER BY key DESC")
    .map(({ secret }) => secret);
}

export function addPartKey(db: Database): void {
  db.run("INSERT INTO part_keys DEFAULT VALUES");
}
