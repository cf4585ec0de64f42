// The pages of boards and statistics, rendered without a server.

import assert from "node:assert/strict";
import type { PageContext } from "../../cli/web/pages/layout.tsx";
import { renderRoute } from "../../cli/web/routes.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { standingAfter } from "../../replays/reports/standing.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { ratingOf, ratings } from "../../replays/store/boards/ratings.ts";
import { openAttempt } from "../../replays/store/club/attempts.ts";
import { closeChallenge, createChallenge } from "../../replays/store/club/challenges.ts";
import type { Database } from "../../replays/store/db/database.ts";
import { loadSession, saveSession } from "../../replays/store/sessions/sessions.ts";
import { played } from "../recordings.ts";
import {
  connectFour,
  DRAWN,
  FIRST_WINS,
  forfeited,
  holding,
  match,
  person,
  SECOND_WINS,
} from "../seats.ts";
import { playRandomly } from "../sessions.ts";

const games = [flappy, fury, connectFour].map((game) => ({
  game,
  name: game.id,
  runsInBrowser: false,
}));
const SERVED = { visitor: { guest: "guest", name: "guest" } };

async function get(db: Database, address: string, where: Partial<PageContext> = SERVED) {
  const [route, search] = address.split("?");
  const query = Object.fromEntries(new URLSearchParams(search));
  const { status, body } = await renderRoute({ route, query, db, games, ...where });
  assert.equal(status, 200, body);
  return body;
}

const textOf = (html: string) => html.replace(/<[^>]*>/g, " ");

/** Returns the first and the last rank of each table. */
const spans = (html: string) =>
  html.split('<table class="board">').slice(1).map((table) => {
    const ranks = [...table.matchAll(/class="figure rank[^>]*>(\d+)/g)].map(([, rank]) => rank);
    return `${ranks[0]}-${ranks.at(-1)}`;
  });

/** Returns the sum of each chart's bars. */
const chartSums = (html: string) =>
  html.split('<table class="chart">').slice(1).map((chart) =>
    [...chart.matchAll(/<td>(\d+)<\/td>/g)].reduce((sum, [, count]) => sum + Number(count), 0)
  );

Deno.test("boards of 130 players", async (t) => {
  using db = holding([]);
  const week = createChallenge(db, "Week 1", fury);
  createChallenge(db, "Week 2", fury);
  const [battle, flight] = [played(fury, 1), played(flappy, 1)];
  for (let seed = 1; seed <= 130; seed++) {
    const who = { player: `Pupil ${seed}`, city: "Oslo" };
    saveSession(db, fury, { ...battle, ...who, seed, id: `battle-${seed}`, score: seed });
    saveSession(db, flappy, { ...flight, ...who, seed, id: `flight-${seed}`, score: seed });
    openAttempt(db, fury, week, { name: who.player, city: who.city });
    if (seed % 2) continue;
    const seats = [person(who.player), person(`Pupil ${seed - 1}`)];
    saveSession(db, connectFour, match(seed, seats, FIRST_WINS).log);
  }
  const ratingsRoute = `scores/${connectFour.id}`;
  const routes = ["scores/flappy", ratingsRoute, "challenges", "challenges/week-1"];

  await t.step("have further pages, and link each name to the player's games", async () => {
    for (const route of routes) {
      const [first, second] = [await get(db, route), await get(db, `${route}?page=2`)];
      assert.deepEqual([spans(first), spans(second)], [["1-100"], ["101-130"]], route);
      assert.match(first, /rel="next" href="\?page=2/);
      assert.match(first, /sessions\?player=Pupil/);
      assert.doesNotMatch(second, /rel="next"|medal|<details[^>]* open/);
      assert.match(textOf(await get(db, `${route}?page=3`)), /This board has no page 3/);
    }
    assert.match(await get(db, "scores/flappy?every=1"), /href="\?every=1&amp;page=2"/);
    assert.deepEqual(spans(await get(db, "scores/fury?totals-page=2")), ["1-100", "101-130"]);
    assert.equal(JSON.parse(await get(db, "scores/flappy.json?page=2")).length, 130);
  });

  await t.step("refuse a page number or a date that cannot be used", async () => {
    const ask = (route: string, query: PageContext["query"]) =>
      renderRoute({ route, query, db, games, ...SERVED });
    for (const route of routes) assert.equal((await ask(route, { page: "0" })).status, 400, route);
    assert.equal((await ask("scores/flappy", { since: "soon" })).status, 400);
  });

  await t.step("say that they are cut in a static site", async () => {
    for (const route of routes) {
      const html = await get(db, route, {});
      assert.match(textOf(html), /These are the top 100\. The downloads have every row/);
      assert.doesNotMatch(html, /page=2/);
    }
  });

  await t.step("say so if a filter matches nothing", async () => {
    for (const route of ["scores/flappy", "scores/fury", ratingsRoute, "stats/fury"]) {
      const text = textOf(await get(db, `${route}?since=2020-01-01&until=2020-01-01`));
      assert.match(text, /No \w+ games match this filter/);
      assert.doesNotMatch(text, / yet\./);
    }
  });
});

Deno.test("one win is a provisional rating, which ranks below a long record", async () => {
  const [ann, bob] = [person("Ann"), person("Bob")];
  const last = match(31, [person("דנה"), person("Dee")], FIRST_WINS);
  using db = holding([
    ...Array.from(
      { length: 30 },
      (_, i) => match(i + 1, [ann, bob], i % 10 < 3 ? SECOND_WINS : FIRST_WINS),
    ),
    last,
  ]);
  const table = ratings(db, connectFour.id);
  assert.deepEqual(
    table.map(({ name, provisional }) => [name, provisional]),
    [["Ann", false], ["Bob", false], ["דנה", true], ["Dee", true]],
  );
  assert.deepEqual([table[2].rating, table[2].deviation], [1662, 290]);
  assert.ok(table[0].rating < 1662);
  assert.equal(ratingOf(db, connectFour.id, { name: "ann", city: "oslo" }).provisional, false);
  // The marks keep a right-to-left name before its rating.
  assert.deepEqual(standingAfter(db, last), [
    "Ratings now: \u200eדנה\u200e 1662 (rank 3), Dee 1338 (rank 4). Still provisional.",
  ]);
  const mixed = match(32, [ann, person("Dee")], DRAWN);
  saveSession(db, connectFour, mixed.log);
  assert.match(standingAfter(db, mixed)[0], /\. Still provisional for Dee\.$/);

  const route = `scores/${connectFour.id}`;
  assert.equal((await get(db, route)).split('"tag">provisional').length - 1, 2);
  assert.match(
    await get(db, `${route}.csv`),
    /Losses,Deviation,Provisional\r\n1,Ann,.*,no\r\n[^]*,290,yes/,
  );
});

Deno.test("statistics say which games they count, and every chart counts those", async () => {
  const [ann, bob] = [person("Ann"), person("Bob")];
  using db = holding([
    match(1, [ann, bob], FIRST_WINS),
    match(2, [ann, bob], DRAWN),
    forfeited(3, [ann, bob], "123"),
  ]);
  for (const seed of [1, 2]) saveSession(db, fury, played(fury, seed));
  saveSession(db, fury, played(fury, 3, { origin: "bot" }));
  saveSession(db, fury, played(fury, 4, {}, 1));
  saveSession(db, fury, played(fury, 5, {}, 0));
  const week = createChallenge(db, "Week 1", fury);
  const attempt = loadSession(
    db,
    openAttempt(db, fury, week, { name: "Ann", city: "Oslo" }).session,
  )!;
  saveSession(db, fury, playRandomly(new SessionEngine(fury, attempt), 300).log);

  const open = await get(db, "stats/fury");
  assert.match(textOf(open), /2 finished games\s*1 unfinished/);
  assert.match(textOf(open), /Bots' games and branches are left out/);
  assert.match(textOf(open), /Left out while their challenge is open: 1 finished game\./);
  assert.deepEqual(chartSums(open), [2, 2, 2]);
  assert.deepEqual(chartSums(await get(db, "stats/fury?challenge=week-1")), []);
  assert.deepEqual(chartSums(await get(db, "stats/fury?all=1")), [3, 3, 3]);

  closeChallenge(db, week);
  const closed = await get(db, "stats/fury");
  assert.doesNotMatch(closed, /Left out while/);
  assert.deepEqual(chartSums(closed), [3, 3, 3]);
  assert.deepEqual(chartSums(await get(db, `stats/${connectFour.id}`)), [3, 3, 3]);
});
