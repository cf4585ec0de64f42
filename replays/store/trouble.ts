// What went wrong with a database, in the user's terms.

import { messageOf } from "../../games/errors.ts";
import { StorageError } from "../errors.ts";

export const FOREIGN = "it is not a reprise database, so it was left as it is";
export const DAMAGED = "it is damaged";
export const READ_ONLY = "it is read-only";
export const BUSY = "another program keeps it busy";

/** SQLite's and the system's messages, and what they mean. The errors carry no reliable code. */
const CAUSES: [RegExp, string][] = [
  [/not a database/, FOREIGN],
  [/malformed|corrupt|no such (table|column)|too large|unsupported file format/, DAMAGED],
  [/disk is full|No space/i, "the disk is full"],
  [/disk I\/O/, "the disk is full or failing"],
  [/read-?only/i, READ_ONLY],
  [/locked|busy/, BUSY],
  [/too many attached/, "Deno lets SQLite rebuild a file only under --allow-all"],
  [/unable to open|denied|not a directory/i, "it cannot be opened; check its path and permissions"],
];

export function troubleOf(error: unknown): string {
  if (error instanceof DatabaseError) return error.trouble;
  const message = messageOf(error);
  if (error instanceof StorageError) return message;
  // Only the first clause names the cause. A path may follow it, with any words in it.
  const [clause] = message.replace(/^E[A-Z]+: /, "").split(/[:,("']/);
  return CAUSES.find(([pattern]) => pattern.test(clause))?.[1] ?? message;
}

export class DatabaseError extends StorageError {
  /** The message without the path. */
  readonly trouble: string;

  constructor(path: string, cause: unknown) {
    super(`cannot use the database ${path}: ${troubleOf(cause)}`, { cause });
    this.trouble = troubleOf(cause);
  }
}
