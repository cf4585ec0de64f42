// Parsing dates as people type them, in local time. chrono-node finds the parts of a date, and the
// calendar arithmetic is done here, because chrono's goes wrong at the end of a month and across a
// change of clocks. chrono is slow to load, so import this module only to parse a date.

import * as chrono from "chrono-node";
import { InputError, quote } from "../../games/core/errors.ts";
import { instantsAt, localDay, startOfDay, withOffset } from "./local-time.ts";

type Use = "since" | "until" | "closes";
type Parts = chrono.ParsedComponents;

/** A day, or the month or the year that begins on it. */
interface Period {
  first: Temporal.PlainDate;
  unit: "days" | "months" | "years";
}

const MAX_LENGTH = 100;
const DURATION = /^\d+ ?(h|d|w|(minute|hour|day|week|month|year)s?)$/i;
/** Matches a day and a month written as numbers, whose order differs between countries. */
const NUMERIC_DATE = /(?<![\d/.:-])(\d\d?)([/.-])(\d\d?)(?:\2\d+|(?<=\/\d+))(?![\d:])/;
const MONTH_UNITS = /(?<![a-z])(mos?|mths?|months?|qtrs?|quarters?|y|yrs?|years?)\b|\d ?mons?\b/i;
const DAY_UNITS = /(?<![a-z])(d|days?|w|weeks?)\b/i;
const PART_OF_DAY = /morning|afternoon|evening/i;

// This filter drops a time that the clocks skip, which needs a message of its own.
const parser = chrono.casual.clone();
parser.refiners = parser.refiners
  .filter((refiner) => refiner.constructor.name !== "UnlikelyFormatFilter");

/**
 * Parses `typed` into milliseconds since 1970, and throws if it is not a date or is ambiguous. A
 * day without a time means the start of that day for `since`, and its end for `until` and `closes`.
 * If the week or the year is left out, `closes` picks the next such date, and the others pick the
 * previous one.
 */
export function readDate(typed: string, use: Use, nowMs = Date.now()): number {
  let text = typed.normalize("NFKC").trim().replace(/\s+/g, " ");
  if (use !== "closes" && DURATION.test(text)) text += " ago";
  if (use === "closes" && !parse(text, localDay(nowMs))) text = `in ${text}`;
  refuseNumericDate(text);
  try {
    const ms = resolve(text, use, nowMs);
    if (ms !== undefined && Math.abs(new Date(ms).getFullYear()) <= 9999) return ms;
  } catch (error) {
    // Temporal throws this for a day that the calendar does not have.
    if (!(error instanceof RangeError)) throw error;
  }
  throw new InputError(
    `${quote(typed)} is not a date; write one such as 2030-05-17, "17 May 16:00" or "friday 5pm"`,
  );
}

function resolve(text: string, use: Use, nowMs: number): number | undefined {
  const today = localDay(nowMs);
  const parts = parse(text, today);
  if (!parts) return;
  if (parts.tags().has("casualReference/now")) return nowMs;
  if (parts.tags().has("result/relativeDateAndTime")) {
    const duration = measure(text, true);
    if (!duration) return;
    const { months, days } = duration;
    const [from, to] = [today, today.add({ months, days })];
    const time = new Date(nowMs);
    const sameTime = months || days ? time.setDate(time.getDate() + from.until(to).days) : nowMs;
    return sameTime + duration.with({ months: 0, days: 0 }).total("milliseconds");
  }

  const time = timeOf(text, parts, use);
  const offset = parts.isCertain("timezoneOffset") ? parts.get("timezoneOffset")! : undefined;
  /** Returns the first and the last instant that the text could mean within a period. */
  const bounds = ({ first, unit }: Period): number[] =>
    time
      ? instantsAt(first.toPlainDateTime(time), offset).instants
      : [startOfDay(first), startOfDay(first.add({ [unit]: 1 })) - 1];
  const periods = periodsOf(text, parts, today);
  const period = periods.length === 1
    ? periods[0]
    : use === "closes"
    ? periods.find((period) => bounds(period).at(-1)! >= nowMs)
    : periods.findLast((period) => bounds(period)[0] <= nowMs);
  if (!period) return;
  if (!parts.tags().has("result/relativeDate")) refuseWrongWeekday(text, parts, period.first);
  if (time) return onlyInstant(period.first.toPlainDateTime(time), offset);
  return bounds(period)[use === "since" ? 0 : 1];
}

/** Returns the parts of `text` as read at noon on `day`, unless some of it is not understood. */
function parse(text: string, { year, month, day }: Temporal.PlainDate): Parts | undefined {
  if (text.length > MAX_LENGTH || /^[\d. ]{0,5}$/.test(text)) return;
  const [found] = parser.parse(text, new Date(year, month - 1, day, 12));
  return found?.text === text && !found.end ? found.start : undefined;
}

function dayOf(parts: Parts): Temporal.PlainDate {
  return new Temporal.PlainDate(parts.get("year")!, parts.get("month")!, parts.get("day")!);
}

function clockOf(parts: Parts): Temporal.PlainTime {
  const units = ["hour", "minute", "second", "millisecond"] as const;
  return new Temporal.PlainTime(...units.map((unit) => parts.get(unit) ?? 0));
}

/**
 * Returns the length of a text such as "in 2 months". chrono gives only the date that it leads to,
 * so it is read from a day on which no month overflows and no clocks change.
 */
function measure(text: string, withTime: boolean): Temporal.Duration | undefined {
  if (/ (after|before|from) (?!now|today)/i.test(text)) return;
  const start = new Temporal.PlainDateTime(1800, 1, 1, 12);
  const parts = parse(text, start.toPlainDate());
  const largestUnit = MONTH_UNITS.test(text) ? "months" : DAY_UNITS.test(text) ? "days" : "hours";
  const end = parts && dayOf(parts).toPlainDateTime(withTime ? clockOf(parts) : start);
  return end && start.until(end, { largestUnit });
}

/** Returns the time of day, or undefined if the text means a whole day. */
function timeOf(text: string, parts: Parts, use: Use): Temporal.PlainTime | undefined {
  if (!parts.isCertain("hour")) {
    if (!PART_OF_DAY.test(text)) return;
    throw new InputError(`${quote(text)} has no hour; add one, as in "friday 9am"`);
  }
  // Midnight on a named day is that day's end.
  const hasDay = parts.isCertain("weekday") || parts.isCertain("day");
  if (/night/i.test(text) && parts.get("hour") === 0 && hasDay && use !== "since") return;
  const time = clockOf(parts);
  // A time with two digits for the hour, such as 09:30, is on the 24-hour clock.
  const isClear = time.hour === 0 || time.hour > 12 || parts.isCertain("meridiem") ||
    PART_OF_DAY.test(text) || /noon|midday|night|(?<![\d:+-])\d\d:\d\d/i.test(text);
  if (isClear) return time;
  const clock = `${time.hour}:${String(time.minute).padStart(2, "0")}`;
  throw ambiguous(text, `write ${clock}am or ${clock}pm`);
}

/** Returns the periods that the text names, earliest first. It names several if it recurs. */
function periodsOf(text: string, parts: Parts, today: Temporal.PlainDate): Period[] {
  const days = (...firsts: Temporal.PlainDate[]): Period[] =>
    firsts.map((first) => ({ first, unit: "days" }));
  const [, which, unit] = /^(this|next|last) (week|month|year)$/.exec(text.toLowerCase()) ?? [];
  const shift = ["last", "this", "next"].indexOf(which) - 1;
  if (unit === "month") {
    return [{ first: today.with({ day: 1 }).add({ months: shift }), unit: "months" }];
  }
  if (unit === "year") {
    return [{ first: new Temporal.PlainDate(today.year + shift, 1, 1), unit: "years" }];
  }
  if (which === "this") throw ambiguous(text, 'name the day, such as "monday" or "sunday"');
  if (parts.tags().has("result/relativeDate")) {
    if (!MONTH_UNITS.test(text)) return days(dayOf(parts));
    const duration = measure(text, false);
    return duration ? days(today.add(duration)) : [];
  }
  if (parts.isCertain("month")) {
    refuseYearOrHour(text, parts);
    const unit = parts.isCertain("day") ? "days" : "months";
    const [month, day] = [parts.get("month")!, unit === "days" ? parts.get("day")! : 1];
    const years = parts.isCertain("year") ? [parts.get("year")!] : around(8, today.year);
    return years.map((year) => Temporal.PlainDate.from({ year, month, day }))
      .filter((first) => first.day === day).map((first) => ({ first, unit }));
  }
  if (parts.isCertain("weekday")) return days(...weekdaysOf(text, parts.get("weekday")!, today));
  return parts.isCertain("hour") ? days(...around(2).map((days) => today.add({ days }))) : [];
}

/** Returns the whole numbers within `distance` of `centre`, in order. */
function around(distance: number, centre = 0): number[] {
  return Array.from({ length: 2 * distance + 1 }, (_, i) => centre - distance + i);
}

/** Returns the days that a text such as "friday" or "next friday" names. Sunday's number is 0. */
function weekdaysOf(
  text: string,
  weekday: number,
  today: Temporal.PlainDate,
): Temporal.PlainDate[] {
  if (/weekend|weekday/i.test(text)) throw ambiguous(text, 'name the day, such as "sunday"');
  const ahead = (weekday - today.dayOfWeek + 7) % 7;
  const [, which, week] = /(this|next|last|past)( week)?/.exec(text.toLowerCase()) ?? [];
  if (!which || (which === "this" && !week)) {
    return around(2).map((weeks) => today.add({ days: ahead + 7 * weeks }));
  }
  /** Counts the days to the weekday in the named week, if a week begins on the day `start`. */
  const inWeek = (start: number): number =>
    (weekday - start + 7) % 7 - (today.dayOfWeek - start) % 7 +
    (which === "next" ? 7 : which === "this" ? 0 : -7);
  const readings = week
    ? [inWeek(0), inWeek(1)]
    : which === "next"
    ? [ahead || 7, inWeek(1)]
    : [ahead - 7];
  const dates = [...new Set(readings)].map((days) => today.add({ days }));
  if (dates.length > 1) throw ambiguous(text, `write ${dates.map(spelt).join(" or ")}`);
  return dates;
}

/** Returns the instant at which local clocks show `time`, and throws unless there is just one. */
function onlyInstant(time: Temporal.PlainDateTime, offset: number | undefined): number {
  const { instants, isSkipped } = instantsAt(time, offset);
  if (instants.length === 1) return instants[0];
  const why = isSkipped
    ? "never happens, as the clocks go forward"
    : "happens twice, as the clocks go back";
  const clock = time.toString({ smallestUnit: "minutes" }).replace("T", " ");
  throw new InputError(`${clock} ${why}; write ${instants.map(withOffset).join(" or ")}`);
}

function ambiguous(text: string, advice: string): InputError {
  return new InputError(`${quote(text)} is ambiguous; ${advice}`);
}

/** Formats a day as it can be typed, such as `"Friday 17 May 2030"`. */
function spelt(day: Temporal.PlainDate): string {
  const [weekday, month] = [{ weekday: "long" } as const, { month: "long" } as const]
    .map((part) => day.toLocaleString("en", part));
  return `"${weekday} ${day.day} ${month} ${day.year}"`;
}

function refuseWrongWeekday(text: string, parts: Parts, day: Temporal.PlainDate): void {
  if (!parts.isCertain("weekday") || parts.get("weekday") === day.dayOfWeek % 7) return;
  const nearest = day.add({ days: (parts.get("weekday")! - day.dayOfWeek + 10) % 7 - 3 });
  throw new InputError(
    `the weekday of ${quote(text)} does not match its date; write ${spelt(day)} or ${
      spelt(nearest)
    }`,
  );
}

/** Refuses a text such as "17 May 16", whose last number could be a year or an hour. */
function refuseYearOrHour(text: string, parts: Parts): void {
  const [, date, number] = /^(.*[a-z].*) (\d\d)$/i.exec(text) ?? [];
  if (+number < 24 && parts.isCertain("year") && parts.get("year") === 2000 + +number) {
    throw ambiguous(text, `write "${date} ${number}:00" or "${date} 20${number}"`);
  }
}

function refuseNumericDate(text: string): void {
  const [numbers, first, , second] = NUMERIC_DATE.exec(text) ?? [];
  if (!numbers || +first === +second || +first > 12 || +second > 12) return;
  const named = (day: string, month: string): string =>
    `${+day} ${new Date(2000, +month - 1).toLocaleString("en", { month: "long" })}`;
  throw new InputError(
    `${numbers} is ambiguous: it could be ${named(first, second)} or ${named(second, first)}; ` +
      "write the month's name",
  );
}
