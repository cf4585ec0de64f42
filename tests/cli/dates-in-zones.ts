// These tests change the time zone of the whole process, so dates_test.ts runs them in their own.

import assert from "node:assert/strict";
import process from "node:process";
import * as fc from "fast-check";
import { readDate } from "../../replays/reports/dates.ts";
import { localTime } from "../../replays/reports/times.ts";

Deno.test("dates in London, at the end of a month and across a change of clocks", () => {
  process.env.TZ = "Europe/London";
  const closes = (text: string, today = "2027-03-31") =>
    localTime(readDate(text, "closes", Date.parse(`${today}T10:00Z`)));
  assert.equal(closes("in 1 month"), "2027-04-30 23:59");
  assert.equal(closes("in 1 month at 4pm"), "2027-04-30 16:00");
  assert.equal(closes("in 1 week", "2027-10-27"), "2027-11-03 23:59");
  assert.equal(closes("friday 03:30"), "2027-04-02 03:30");
  assert.equal(closes("monday 17 May 10:00"), "2027-05-17 10:00");
  assert.equal(closes("29 feb"), "2028-02-29 23:59");
  assert.equal(closes("last friday"), "2027-03-26 23:59");
  assert.equal(closes("next monday"), "2027-04-05 23:59");
  const refusals = {
    "friday 3:30": /3:30am or 3:30pm/,
    "friday at 10": /10:00am or 10:00pm/,
    "friday 17 May": /"Monday 17 May 2027" or "Friday 14 May 2027"/,
    "next friday": /"Friday 2 April 2027" or "Friday 9 April 2027"/,
    "17 May 16": /"17 May 16:00" or "17 May 2016"/,
    "tomorrow morning": /has no hour/,
    "31 October 1:30am": /happens twice.*T01:30\+01:00 or 2027-10-31T01:30\+00:00/,
    "2028-03-26 01:30": /never happens.*T00:30\+00:00 or 2028-03-26T02:30\+01:00/,
  };
  for (const [text, why] of Object.entries(refusals)) assert.throws(() => closes(text), why, text);
});

Deno.test("a date means what the calendar says, in any zone and from any day", () => {
  const zones = [
    "Europe/London",
    "America/New_York",
    "America/Santiago",
    "Australia/Lord_Howe",
    "Asia/Kolkata",
    "Pacific/Auckland",
  ];
  const hours = fc.integer({ min: -200, max: 200 });
  const start = fc.record({
    zone: fc.constantFrom(...zones),
    month: fc.nat(47),
    hours,
    nearChange: fc.boolean(),
  });
  const property = fc.property(
    start,
    fc.integer({ min: 1, max: 30 }),
    ({ zone, month, hours, nearChange }, n) => {
      process.env.TZ = zone;
      const first = Temporal.PlainDate.from("2027-01-01").add({ months: month }).toZonedDateTime(
        zone,
      );
      const change = first.getTimeZoneTransition("next") ?? first;
      const now = (nearChange ? change : first).add({ hours });
      const today = now.toPlainDate();
      const read = (text: string, use: "since" | "closes") =>
        readDate(text, use, now.epochMilliseconds);
      const startOf = (day: Temporal.PlainDate) => day.toZonedDateTime(zone).epochMilliseconds;
      const endOf = (day: Temporal.PlainDate) => startOf(day.add({ days: 1 })) - 1;
      for (const unit of ["days", "weeks", "months", "years"]) {
        assert.equal(read(`in ${n} ${unit}`, "closes"), endOf(today.add({ [unit]: n })), unit);
        assert.equal(
          read(`${n} ${unit} ago`, "since"),
          startOf(today.subtract({ [unit]: n })),
          unit,
        );
      }
      assert.equal(read(`in ${n} hours`, "closes"), now.add({ hours: n }).epochMilliseconds);
      assert.equal(read("tomorrow", "closes"), endOf(today.add({ days: 1 })));
      const day = today.add({ days: n % 7 });
      const weekday = day.toLocaleString("en", { weekday: "long" });
      assert.equal(read(weekday, "closes"), endOf(day));
      assert.equal(read(weekday, "since"), startOf(n % 7 ? day.subtract({ days: 7 }) : day));

      // A time near a change of clocks is either exact, or refused with two ways that are.
      const time = change.toPlainDateTime().add({ minutes: 15 * (n % 12) - 90 });
      const [earlier, later] = (["earlier", "later"] as const)
        .map((disambiguation) => time.toZonedDateTime(zone, { disambiguation }).epochMilliseconds);
      const typed = time.toString().slice(0, 16).replace("T", " ");
      if (earlier === later) return assert.equal(read(typed, "closes"), earlier);
      assert.throws(() => read(typed, "closes"), ({ message }: Error) => {
        const ways = message.split("write ")[1].split(" or ");
        assert.deepEqual(ways.map((way) => read(way, "closes")), [earlier, later]);
        return true;
      });
    },
  );
  fc.assert(property, { seed: 20, numRuns: 60 });
});
