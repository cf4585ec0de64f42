import type { Database } from "../db/database.ts";

/** The key of a hidden batch's seeds: `fresh`, unless an interrupted run left one. */
export function keepSecret(db: Database, batch: string, fresh: string): string {
  db.run("INSERT INTO batches VALUES (?, ?) ON CONFLICT DO NOTHING", batch, fresh);
  return db.get<{ secret: string }>("SELECT secret FROM batches WHERE id = ?", batch)!.secret;
}

/** The batch is done, so the next one like it gets new seeds. */
export function dropSecret(db: Database, batch: string): void {
  db.run("DELETE FROM batches WHERE id = ?", batch);
}
