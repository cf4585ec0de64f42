import assert from "node:assert/strict";
import { readDate } from "../../replays/reports/dates.ts";
import { localTime } from "../../replays/reports/times.ts";
import { ROOT, Sandbox } from "../sandbox.ts";

const DAY_MS = 86_400_000;

Deno.test("a day runs from its start to its end, in local time", () => {
  for (const day of ["2030-05-17", " 17  MAY 2030 ", "17/5/2030", "5/17/2030", "17.05.2030"]) {
    assert.equal(localTime(readDate(day, "since")), "2030-05-17 00:00", day);
    assert.equal(localTime(readDate(day, "closes")), "2030-05-17 23:59", day);
  }
  assert.equal(localTime(readDate("2030-05-03 4pm", "closes")), "2030-05-03 16:00");
  assert.equal(localTime(readDate("3 May 2030 midnight", "closes")), "2030-05-03 23:59");
  assert.equal(localTime(readDate("February 2030", "until")), "2030-02-28 23:59");
  assert.equal(readDate("2030-05-03T04:05Z", "closes"), Date.UTC(2030, 4, 3, 4, 5));
});

Deno.test("a closing time lies ahead, and a beginning behind", () => {
  const weekdays = ["mon", "tuesday", "wed", "thursday", "fri", "saturday", "sun", "friday 5pm"];
  for (const text of [...weekdays, "1 jan", "31 dec", "5pm", "3 days"]) {
    const most = /jan|dec/.test(text) ? 367 : 8;
    const [since, closes] = [readDate(text, "since"), readDate(text, "closes")]
      .map((ms) => (ms - Date.now()) / DAY_MS);
    assert.ok(-most < since && since <= 0 && 0 <= closes && closes < most, text);
  }
});

Deno.test("an ambiguous date is refused, and so is one that is only partly understood", () => {
  for (const text of ["3/4", "3/4 5pm", "03/04/2030", "3.4.2030", "3-4-30"]) {
    assert.throws(() => readDate(text, "closes"), /could be 3 April or 4 March/, text);
  }
  for (const text of ["", "soon", "31 feb", "friday 5", "monday to friday", "2030-13-45"]) {
    assert.throws(() => readDate(text, "closes"), /is not a date/, text);
  }
});

Deno.test("dates hold in other zones, at the end of a month and across a change of clocks", async () => {
  using box = new Sandbox();
  const test = [Deno.execPath(), "test", "-A", "--no-check", "--config", `${ROOT}deno.json`];
  const { code, stdout, stderr } = await box.exec([...test, `${ROOT}tests/cli/dates-in-zones.ts`]);
  assert.equal(code, 0, stdout + stderr);
});
