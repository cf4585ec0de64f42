// Parsing dates as people type them, in local time. chrono-node is slow to load, so import this
// module only when there is a date to parse.

import * as chrono from "chrono-node";
import { InputError, quote } from "../../games/core/errors.ts";

/** Matches a day and a month written as numbers, whose order differs between countries. */
const NUMERIC_DATE = /(?<![\d/.:-])(\d\d?)([/.-])(\d\d?)(?:\2\d+|(?<=\/\d+))(?![\d:])/;
const DURATION = /^\d+ ?(h|d|w|(minute|hour|day|week|month|year)s?)$/i;
const MAX_LENGTH = 100;

/**
 * Parses `typed` into milliseconds since 1970, and throws if it is not a date or is ambiguous. A
 * day without a time means the start of that day for `since`, and its end for `until` and `closes`.
 * If the week or the year is left out, `closes` picks the next such date, and the others pick the
 * previous one.
 */
export function readDate(typed: string, use: "since" | "until" | "closes"): number {
  const ahead = use === "closes";
  const now = new Date();
  let text = typed.normalize("NFKC").trim().replace(/\s+/g, " ");
  if (!ahead && DURATION.test(text)) text += " ago";
  refuseAmbiguous(text);
  const read = (reference: Date): chrono.ParsedResult | undefined =>
    chrono.parse(text.slice(0, MAX_LENGTH), reference, { forwardDate: ahead })[0];
  const found = read(now);
  if (found?.text !== text || found.end) {
    throw new InputError(
      `${quote(typed)} is not a date; write one such as 2030-05-17, "17 May 16:00" or "friday 5pm"`,
    );
  }
  const hasTime = found.start.isCertain("hour") || /night|morning|noon|evening/i.test(text);
  // Without a time, parse relative to the start of today, so that today counts as a future date.
  const { start } = hasTime ? found : read(new Date(new Date(now).setHours(0, 0, 0, 0)))!;
  const date = start.date();
  const endsDay = /night/i.test(text) &&
    (ahead && date.getHours() === 0
      ? start.isCertain("weekday") || start.isCertain("day")
      : !start.isCertain("hour"));
  if (!hasTime || endsDay) date.setHours(0, 0, 0, 0);

  if (!ahead && date > now && !start.isCertain("year")) {
    if (start.isCertain("month")) date.setFullYear(date.getFullYear() - 1);
    else date.setDate(date.getDate() - (start.isCertain("weekday") ? 7 : 1));
  }
  if ((hasTime && !endsDay) || use === "since") return date.getTime();
  if (start.isCertain("month") && !start.isCertain("day")) date.setMonth(date.getMonth() + 1, 0);
  return date.setHours(23, 59, 59, 999);
}

function refuseAmbiguous(text: string): void {
  const [numbers, first, , second] = NUMERIC_DATE.exec(text) ?? [];
  if (!numbers || +first === +second || +first > 12 || +second > 12) return;
  const spelt = (day: string, month: string): string =>
    `${+day} ${new Date(2000, +month - 1).toLocaleString("en", { month: "long" })}`;
  throw new InputError(
    `${numbers} is ambiguous: it could be ${spelt(first, second)} or ${spelt(second, first)}; ` +
      "write the month's name",
  );
}
