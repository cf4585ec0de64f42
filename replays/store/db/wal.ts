// Checkpoints the write-ahead log (WAL) without holding up other writers for long.

import { StorageError } from "../../session/errors.ts";
import { BUSY_TIMEOUT_MS, sleep } from "./connect.ts";
import type { Database } from "./database.ts";
import { BUSY, DatabaseError } from "./errors.ts";

/** The longest that a checkpoint waits for readers while it keeps other writers out. */
export const READER_WAIT_MS = 20;
const RETRY_MS = 60;

export interface Checkpoint {
  /** The number of pages in the WAL. */
  frames: number;
  /**
   * Whether the checkpoint did all that its mode asks for. A reader of older data prevents that.
   */
  isComplete: boolean;
}

/**
 * Copies the WAL into the file. `PASSIVE` waits for no one and keeps no one out. `TRUNCATE` keeps
 * writers out, and then cuts the WAL to nothing.
 */
export function checkpoint(db: Database, mode: "PASSIVE" | "TRUNCATE"): Checkpoint {
  const { busy, log, checkpointed } = db.withBusyTimeout(
    READER_WAIT_MS,
    () => db.get<Record<string, number>>(`PRAGMA wal_checkpoint(${mode})`)!,
  );
  return { frames: log, isComplete: !busy && log === checkpointed };
}

/** Leaves the WAL with no bytes, or returns false if another connection is using it. */
export function tryToTruncateWal(db: Database): boolean {
  // The first pass copies most of it and the second what came meanwhile, while others still write.
  checkpoint(db, "PASSIVE");
  checkpoint(db, "PASSIVE");
  return checkpoint(db, "TRUNCATE").isComplete;
}

/** Repeats `attempt`, with pauses, and throws if it has not succeeded within the busy timeout. */
export function retryUntilTrue(db: Database, attempt: () => boolean): void {
  for (const deadline = performance.now() + BUSY_TIMEOUT_MS; !attempt(); sleep(RETRY_MS)) {
    if (performance.now() > deadline) throw new DatabaseError(db.path, new StorageError(BUSY));
  }
}
