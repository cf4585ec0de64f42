// Parsing one day, for lists of sessions. Like dates.ts, this module is slow to load.

import { InputError, quote } from "../../games/core/errors.ts";
import { readDate } from "./dates.ts";

/** Returns the start of the local day that `typed` names, and the start of the next. */
export function readDay(typed: string): { sinceMs: number; untilMs: number } {
  const sinceMs = readDate(typed, "since");
  const lastMs = readDate(typed, "until");
  const untilMs = new Date(sinceMs).setHours(24, 0, 0, 0);
  // The two readings are equal for a time of day, and days apart for a month.
  if (lastMs > sinceMs && lastMs <= untilMs) return { sinceMs, untilMs };
  throw new InputError(
    `${quote(typed)} is not one whole day; write one such as 2030-05-17, "17 May" or yesterday`,
  );
}
