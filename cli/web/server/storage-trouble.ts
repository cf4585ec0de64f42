import {
  BUSY,
  DAMAGED,
  FAILING,
  FULL,
  GONE,
  READ_ONLY,
  reasonOf,
} from "../../../replays/store/db/errors.ts";

const FOR_VISITORS: Record<string, string> = {
  [FULL]: "The server's disk is full",
  [FAILING]: "The server's disk is full or failing",
  [BUSY]: "The server's database is busy",
  [DAMAGED]: "The server's database is damaged",
  [READ_ONLY]: "The server's database is read-only",
  [GONE]: "The server's database file has gone",
};

/**
 * Returns the cause of a storage error as the start of a sentence, with no path or other detail.
 */
export function storageTrouble(error: unknown): string {
  return FOR_VISITORS[reasonOf(error)] ?? "The server's database cannot be used";
}
