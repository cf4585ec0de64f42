// Converts between instants and what the local calendar and clocks show.

import { localTime } from "./times.ts";

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

/** Returns the minutes by which local clocks are ahead of UTC at the time `ms`. */
function offsetAt(ms: number): number {
  return -new Date(ms).getTimezoneOffset();
}

export function localDay(ms: number): Temporal.PlainDate {
  return Temporal.PlainDate.from(localTime(ms).slice(0, 10));
}

export function startOfDay(day: Temporal.PlainDate): number {
  return new Date(`${day}T00:00`).getTime();
}

/**
 * Returns the instants at which clocks show `time`, earliest first. There are two in the hour that
 * is repeated when the clocks go back. For a time that is skipped when they go forward, these are
 * its instants under the old and the new offset. `offset`, in minutes, replaces the local zone.
 */
export function instantsAt(
  time: Temporal.PlainDateTime,
  offset?: number,
): { instants: number[]; isSkipped: boolean } {
  const utc = time.toZonedDateTime("UTC").epochMilliseconds;
  const at = (offset: number): number => utc - Math.round(offset * MINUTE_MS);
  if (offset !== undefined) return { instants: [at(offset)], isSkipped: false };
  const offsets = [...new Set([utc - DAY_MS, utc + DAY_MS].map(offsetAt))].sort((a, b) => b - a);
  const valid = offsets.filter((offset) => offsetAt(at(offset)) === offset);
  return { instants: (valid.length ? valid : offsets).map(at), isSkipped: valid.length === 0 };
}

/** Formats a local time so that it names one instant, such as `2030-10-27T01:30+01:00`. */
export function withOffset(ms: number): string {
  const offset = offsetAt(ms);
  const clock = new Date(Math.abs(offset) * MINUTE_MS).toJSON().slice(11, 16);
  return `${localTime(ms).replace(" ", "T")}${offset < 0 ? "-" : "+"}${clock}`;
}
