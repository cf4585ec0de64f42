import assert from "node:assert/strict";
import * as fc from "fast-check";
import { duel } from "../../games/duel/duel.ts";
import { fury } from "../../games/fury/fury.ts";
import { readDay } from "../../replays/reports/day.ts";
import { newLog } from "../../replays/session/log.ts";
import { foldName, matchesPlayer } from "../../replays/session/names.ts";
import { playerEntries } from "../../replays/session/seats.ts";
import { Database } from "../../replays/store/db/database.ts";
import { publicSessions, storedSessions } from "../../replays/store/sessions/listing.ts";
import { saveSession } from "../../replays/store/sessions/sessions.ts";

Deno.test("a name finds the sessions that comparing with every player would", async () => {
  const word = fc.constantFrom("Ann", "ANN", "Ann-Li", "Anna", "ß", "ss", "Ａnn", "שרה", "a%");
  const name = fc.oneof(
    word,
    fc.tuple(word, fc.constantFrom(" ", ",", ", ", " , ", "，"), word).map((all) => all.join("")),
  );
  const origin = fc.constant("live" as const);
  const seat = fc.record({ origin, player: name, city: fc.option(word, { freq: 2 }) });
  using db = new Database(":memory:", "write");
  const lineups = await fc.sample(fc.array(seat, { minLength: 1, maxLength: 2 }), {
    seed: 1,
    numRuns: 150,
  });
  const logs = lineups
    .map((seats) => {
      const game = seats.length === 1 ? fury : duel;
      const log = newLog(game, { ...seats[0], seats });
      saveSession(db, game, log);
      return log;
    }).reverse();
  for (const text of await fc.sample(name, { seed: 2, numRuns: 60 })) {
    const expected = logs.filter((log) =>
      playerEntries(log).some(({ player, city }) =>
        matchesPlayer({ name: foldName(player), city }, foldName(text))
      )
    );
    const found = storedSessions(db, { player: text }, 0, Infinity);
    assert.deepEqual(found.map(({ id }) => id), expected.map(({ id }) => id), text);
  }
});

Deno.test("no filter of the public list reads the whole table of sessions or seats", () => {
  using db = new Database(":memory:", "write");
  const all = db.all.bind(db);
  const plans: string[] = [];
  db.all = (sql, ...values) => {
    const steps = all<{ detail: string }>(`EXPLAIN QUERY PLAN ${sql}`, ...values);
    plans.push(...steps.map(({ detail }) => detail));
    return all(sql, ...values);
  };
  const filters = [
    { player: "Ann" },
    { player: { name: "Ann", city: "Oslo" } },
    { game: "fury", origin: "bot" as const },
    readDay("2020-05-17"),
    { challenges: [{ slug: "cup" }] },
  ];
  for (const filter of filters) {
    publicSessions(db, { ...filter, games: ["fury", "duel"], offset: 0, limit: 1 });
  }
  assert.ok(plans.some((step) => step.includes("SCAN sessions USING COVERING INDEX")));
  assert.deepEqual(plans.filter((step) => /^SCAN (sessions|seats)$/.test(step)), []);
});

Deno.test("a day runs from midnight to midnight, and a month or a time is not a day", () => {
  assert.deepEqual(readDay(" 17 may 2020 "), {
    sinceMs: new Date(2020, 4, 17).getTime(),
    untilMs: new Date(2020, 4, 18).getTime(),
  });
  for (const typed of ["May 2020", "2020-05-17 16:00"]) {
    assert.throws(() => readDay(typed), /not one whole day/);
  }
});
