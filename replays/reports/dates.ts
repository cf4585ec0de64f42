// Dates as people type them, in local time. The parser is slow to load, so import this only to use it.

import * as chrono from "chrono-node";
import { InputError, quote } from "../../games/core/errors.ts";

/** A day and a month as numbers, which countries write in either order. */
const NUMBERS = /(?<![\d/.:-])(\d\d?)([/.-])(\d\d?)(?:\2\d+|(?<=\/\d+))(?![\d:])/;
const LENGTH = /^\d+ ?(h|d|w|(minute|hour|day|week|month|year)s?)$/i;
const MAX_LENGTH = 100;

/**
 * The moment that `typed` names. A day without a time begins a period (`since`) at its start, and
 * ends one at its end. Where the week or the year is left out, `closes` looks ahead, and the others
 * look back.
 */
export function readDate(typed: string, use: "since" | "until" | "closes"): number {
  const ahead = use === "closes", now = new Date();
  let text = typed.normalize("NFKC").trim().replace(/\s+/g, " ");
  if (!ahead && LENGTH.test(text)) text += " ago";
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
  // Seen from its start, today is still ahead.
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
  const [numbers, first, , second] = NUMBERS.exec(text) ?? [];
  if (!numbers || +first === +second || +first > 12 || +second > 12) return;
  const spelt = (day: string, month: string): string =>
    `${+day} ${new Date(2000, +month - 1).toLocaleString("en", { month: "long" })}`;
  throw new InputError(
    `${numbers} is ambiguous: it could be ${spelt(first, second)} or ${spelt(second, first)}; ` +
      "write the month's name",
  );
}
