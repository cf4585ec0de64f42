// Translates SQLite and file system errors into messages for the user.

import { messageOf } from "../../../games/core/errors.ts";
import { StorageError } from "../../session/errors.ts";

export const FOREIGN = "it is not a reprise database, so it was left as it is";
export const DAMAGED = "it is damaged";
export const READ_ONLY = "it is read-only";
export const BUSY = "another program keeps it busy";
export const GONE = "it was moved or deleted, or replaced by another file";
export const FULL = "the disk is full";
export const FAILING = "the disk is full or failing";

const UNOPENABLE = "it cannot be opened; check its path and permissions";

/** SQLite's primary result codes, and what each means for the user. */
const BY_CODE: Record<number, string> = {
  5: BUSY,
  6: BUSY,
  8: READ_ONLY,
  10: FAILING,
  11: DAMAGED,
  13: FULL,
  14: UNOPENABLE,
  26: FOREIGN,
};

/**
 * Reasons for errors that have no useful code: file system errors, errors from `exec()` or from
 * opening a connection (Deno gives these no code), and errors with SQLite's generic code 1.
 */
const BY_MESSAGE: [RegExp, string][] = [
  [/not a database/, FOREIGN],
  [/malformed|corrupt|too large|unsupported file format/, DAMAGED],
  [/disk is full|No space/i, FULL],
  [/disk I\/O/, FAILING],
  [/read-?only/i, READ_ONLY],
  [/\b(locked|busy)\b/, BUSY],
  [/unable to open|denied|not a directory/i, UNOPENABLE],
];

/** Returns SQLite's primary result code, or 0 if there is none. The higher bits only add detail. */
function resultCode(error: unknown): number {
  return Object(error).errcode & 0xff;
}

function knownReason(error: unknown): string | undefined {
  if (error instanceof DatabaseError) return error.reason;
  if (error instanceof StorageError) return error.message;
  if (resultCode(error) > 1) return BY_CODE[resultCode(error)];
  // Match only the first clause. The rest may include a path, which could contain any words.
  const [clause] = messageOf(error).replace(/^E[A-Z]+: /, "").split(/[:,("']/);
  return BY_MESSAGE.find(([pattern]) => pattern.test(clause))?.[1];
}

/** Returns the cause of a database error, worded for the user. */
export function reasonOf(error: unknown): string {
  return knownReason(error) ?? messageOf(error);
}

/** Whether the error is a bug in reprise's SQL or its parameters, not a problem with the file. */
export function isQueryBug(error: unknown): boolean {
  // SQLITE_ERROR, SQLITE_MISUSE and SQLITE_RANGE.
  const isMistake = [1, 21, 25].includes(resultCode(error)) || error instanceof TypeError;
  return isMistake && knownReason(error) === undefined;
}

export class DatabaseError extends StorageError {
  /** The message without the path. */
  readonly reason: string;

  constructor(path: string, cause: unknown) {
    super(`cannot use the database ${path}: ${reasonOf(cause)}`, { cause });
    this.reason = reasonOf(cause);
  }
}
