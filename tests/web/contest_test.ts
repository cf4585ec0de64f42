import assert from "node:assert/strict";
import { posix } from "node:path";
import { entrantRoute, entrantSlug } from "../../cli/web/entrant-route.ts";
import { renderRoute } from "../../cli/web/routes.ts";
import { contestReplays } from "../../cli/web/site-replays.ts";
import { duel } from "../../games/duel/duel.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { closeChallenge, createChallenge } from "../../replays/store/club/challenges.ts";
import { Database } from "../../replays/store/db/database.ts";
import { deleteSession, saveSession } from "../../replays/store/sessions/sessions.ts";
import { played } from "../recordings.ts";
import { ERROR, LOG, NOTE, storeContest } from "./contests.ts";
import { replayDataOf, textOf } from "./server.ts";

const games = [duel, flappy].map((game) => ({ game, name: game.id, runsInBrowser: true }));

/** Renders a page as the server does for a guest. */
function get(db: Database, address: string) {
  const [route, query] = address.split("#")[0].split("?");
  const fields = Object.fromEntries(new URLSearchParams(query));
  return renderRoute({ route, games, db, query: fields, visitor: { guest: "", name: "guest" } });
}
const words = async (db: Database, address: string) => textOf((await get(db, address)).body);

/** The addresses of the replays that a page links to. */
async function replaysOn(db: Database, address: string) {
  const links = (await get(db, address)).body.matchAll(/href="([./]*sessions\/[^"]+)"/g);
  return [...links].map(([, to]) => posix.join(posix.dirname(address), to.replace("&amp;", "&")));
}

Deno.test("a contest shows its table at once, and its games when it has closed", async (t) => {
  using db = new Database(":memory:", "write");
  const own = played(flappy, 1, { player: "ann" });
  saveSession(db, flappy, own);
  const { contest, seeds, logs } = storeContest(db, "Day 1", duel, ["ann", "bob", "cy"], {
    rounds: 2,
    fails: "cy",
    leftOut: "dee",
  });

  await t.step("while it is open, no page has a secret or a way to play", async () => {
    const { body } = await get(db, "challenges/day-1");
    assert.match(textOf(body), /3 bots played 12 games.* 3 cy 0\.0% 0\.0 to [\d.]+ 0 \/ 0 \/ 8 8 /);
    assert.match(textOf(body), /Left out.* dee .*Cross table.* 3 cy 0 0 /);
    assert.doesNotMatch(body, /<button|href="[^"]*day-1\//);
    const statuses = {
      "": 200,
      "challenges": 200,
      "challenges/day-1": 200,
      "challenges/day-1.csv": 200,
      "challenges/day-1.json": 200,
      "challenges.bots.json": 200,
      "challenges/day-1/cy": 403,
      "challenges/day-1/dee": 403,
      "sessions?challenge=day-1": 200,
      "sessions?origin=bot": 200,
      "stats/duel": 200,
    };
    for (const [route, expected] of Object.entries(statuses)) {
      const { status, body } = await get(db, route);
      assert.equal(status, expected, route);
      for (const secret of ["private", ...seeds, ...logs.map(({ id }) => id.slice(0, 8))]) {
        assert.ok(!body.includes(String(secret)), `${route} has ${secret}`);
      }
    }
    for (const query of ["", "?recording", "?frames=0"]) {
      assert.equal((await get(db, `sessions/${logs[0].id}${query}`)).status, 403);
    }
  });

  closeChallenge(db, contest);

  await t.step("each forfeit leads to its step, its notes and its error", async () => {
    const page = "challenges/day-1/cy";
    const { body } = await get(db, page);
    assert.ok(body.includes(ERROR.replaceAll("<", "&lt;")) && body.includes(LOG));
    assert.match(textOf(body), /Rank 3 of 3.* this error in 8 games/);
    const rounds = textOf(body).match(/(?<=Round )\d/g)!.slice(0, 4);
    assert.deepEqual(rounds, ["1", "2", "1", "2"]);
    const links = [...await replaysOn(db, page), ...await replaysOn(db, `${page}?page=2`)];
    assert.equal(new Set(links).size, 8);
    for (const link of links) {
      const { log } = replayDataOf((await get(db, link)).body);
      assert.equal(link.split("#")[1], `step=${log.error.step - 1}&seat=${log.error.seat}`);
      assert.deepEqual([log.seats[log.error.seat].player, log.notes[0][1].note], ["cy", NOTE]);
    }
    assert.match(await words(db, "challenges/day-1/DEE"), /Left out .* a private &lt;b>trial/);
    assert.equal((await get(db, "challenges/day-1/eve")).status, 404);
  });

  await t.step("the worst games are an entry's losses, and no opponent's forfeit", async () => {
    for (const name of ["ann", "bob"]) {
      const notWon = logs.filter(({ seats, scores }) => {
        const seat = seats!.findIndex(({ player }) => player === name);
        return seat >= 0 && (!scores || scores[seat] <= scores[1 - seat]);
      });
      const links = await replaysOn(db, `challenges/day-1/${name}`);
      assert.deepEqual(
        new Set(links.map((link) => link.split(/[/#]/)[1])),
        new Set(notWon.map(({ id }) => id)),
      );
    }
  });

  await t.step("its games are found by its name, and stay out of people's lists", async () => {
    assert.equal((await replaysOn(db, "sessions?challenge=Day 1")).length, 12);
    assert.equal((await replaysOn(db, "sessions?challenge=day-1&player=cy")).length, 8);
    assert.match(await words(db, "sessions?challenge=day-1"), /in Day 1 , round 2/);
    for (const route of ["", "sessions", "sessions?player=ann"]) {
      assert.deepEqual(await replaysOn(db, route), [`sessions/${own.id}`], route);
    }
    for (const route of ["scores/duel", "scores/duel.csv", "challenges.csv"]) {
      assert.doesNotMatch(await words(db, route), /\b(bob|cy)\b/, route);
    }
  });

  await t.step("the table follows a game that is deleted", async () => {
    deleteSession(db, logs[0].id);
    assert.match(await words(db, "challenges/day-1"), /incomplete: it has 11 of 12 games/);
  });
});

Deno.test("contests add up to a season of their own", async () => {
  using db = new Database(":memory:", "write");
  createChallenge(db, "For people", flappy);
  storeContest(db, "Day 1", duel, ["ann", "bob"], { fails: "bob" });
  storeContest(db, "Day 2", duel, ["ann", "cy"], { fails: "cy" });
  assert.match(await words(db, "challenges"), /bots' season.* 1 ann 200\.0 100\.0 100\.0 0 2 bob/);
  assert.match(await words(db, ""), /Open challenges For people .*Contests of bots Day 2 .* Day 1/);
  assert.deepEqual((await get(db, "challenges.bots.csv")).body.split("\r\n").slice(0, 3), [
    "\ufeffRank,Name,Score,Forfeits,Day 1,Day 2",
    "1,ann,200,0,100,100",
    "2,bob,0,2,0,",
  ]);
  assert.doesNotMatch((await get(db, "challenges.csv")).body, /Day/);
  assert.equal((await get(db, "challenges/for-people/ann")).status, 404);
});

Deno.test("a contest without seats lists an entry's lowest scores", async () => {
  using db = new Database(":memory:", "write");
  const { contest, logs } = storeContest(db, "Solo", flappy, ["ann"], { rounds: 7 });
  closeChallenge(db, contest);
  assert.doesNotMatch(await words(db, "challenges/solo"), /Cross table/);
  const lowest = logs.toSorted((a, b) => (a.score ?? 0) - (b.score ?? 0)).slice(0, 5);
  assert.deepEqual(
    await replaysOn(db, "challenges/solo/ann"),
    lowest.map(({ id }) => `sessions/${id}#step=0`),
  );
});

Deno.test("a match that stopped at the step cap has its notes once the contest closes", async () => {
  using db = new Database(":memory:", "write");
  closeChallenge(db, storeContest(db, "Short", duel, ["ann", "bob"], { maxSteps: 2 }).contest);
  const [link] = await replaysOn(db, "challenges/short/ann");
  assert.equal(replayDataOf((await get(db, link)).body).log.notes[0][1].note, NOTE);
});

Deno.test("a site links only to the replays that fit each entry's share of its bytes", async () => {
  using db = new Database(":memory:", "write");
  const long = crypto.getRandomValues(new Uint8Array(30_000)).toBase64();
  const stored = storeContest(db, "Solo", flappy, ["ann", "bob"], {
    rounds: 7,
    notes: { ann: long },
  });
  const contest = closeChallenge(db, stored.contest);
  const context = { route: "", games, db, query: {} };
  const replays = await contestReplays(context, contest, 200_000);
  const held = stored.logs.filter(({ id }) => replays.has(id)).map(({ player }) => player);
  assert.deepEqual(held.sort(), ["ann", "ann", "bob", "bob", "bob", "bob", "bob"]);
  const { body } = await renderRoute({ ...context, route: entrantRoute(contest, "ann"), replays });
  assert.deepEqual([/>Watch</g, /Not on this site/g].map((text) => body.match(text)?.length), [
    2,
    3,
  ]);
});

Deno.test("any names give safe file names, which differ even where case is ignored", () => {
  const names = [
    "ann",
    "Ann",
    "ann.py",
    "ann-py",
    "ann/py",
    "..",
    ".",
    "李",
    "王",
    "é",
    "e",
    "con",
  ];
  names.push("index", "<b>", "-a", "a-", "x".repeat(300), "x".repeat(301), entrantSlug("Ann"));
  const slugs = names.map(entrantSlug);
  assert.equal(new Set(slugs).size, names.length);
  for (const slug of slugs) assert.match(slug, /^(?!(con|index)$)[a-z0-9][a-z0-9_-]{0,60}$/);
  assert.equal(slugs[0], "ann");
});
