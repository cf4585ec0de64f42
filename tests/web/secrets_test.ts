import assert from "node:assert/strict";
import { CLOSED } from "../../cli/web/protocol.ts";
import { GameRegistry } from "../../cli/web/registry.ts";
import { renderRoute } from "../../cli/web/routes.ts";
import { type Visibility, visibilityOf } from "../../cli/web/secrets.ts";
import { duel } from "../../games/duel/duel.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { oregon } from "../../games/oregon/oregon.ts";
import { unpackFrames } from "../../replays/screen/rendered-frames.ts";
import { branch } from "../../replays/session/cursor.ts";
import type { Log } from "../../replays/session/log.ts";
import { restore } from "../../replays/session/restore.ts";
import {
  closeChallenge,
  createChallenge,
  dailyOf,
  storeChallenge,
} from "../../replays/store/club/challenges.ts";
import { Database } from "../../replays/store/db/database.ts";
import { gameOf, played, recordingOf, store } from "../recordings.ts";
import { Sandbox } from "../sandbox.ts";
import { playRandomly } from "../sessions.ts";
import { assertClosed, dataOf, replayDataOf, Server, textOf } from "./server.ts";

type Kind = Visibility["kind"];

const chosen = () => ({ id: crypto.randomUUID(), freshSeed: false, epochMs: 0, startedMs: 0 });

/** A finished branch of `parent`. */
const branchOf = (parent: Log) =>
  playRandomly(branch(gameOf(parent), parent, 1, { origin: "live", player: "Bo" }), 300).log;

/** Stores a session of each kind, and returns them with what may be seen of each. */
function storeKinds(path: string): [what: string, Log, Kind][] {
  using db = new Database(path, "write");
  const daily = dailyOf(db, flappy);
  storeChallenge(db, { ...daily, closesMs: null });
  createChallenge(db, "open", fury);
  closeChallenge(db, createChallenge(db, "closed", fury));
  const [today, open, closed] = db.all<{ seed: number }>(
    "SELECT seed FROM rounds ORDER BY challenge",
  ).map(({ seed }) => seed);
  const round = played(fury, open, chosen());
  const battle = played(fury, 1, {}, 3), flight = played(flappy, 2, {}, 3);
  const match = played(duel, 3, chosen(), 3), matchBranch = branchOf(match);
  const stopped = { ...played(fury, 4, {}, 3), stopped: "game_threw" };
  const forfeited = restore(duel, played(duel, 5, {}, 6));
  forfeited.forfeit("out_of_time");
  const aborted = restore(duel, played(duel, 10, {}, 1));
  assert.ok(aborted.abort());
  const kinds: [string, Log, Kind][] = [
    ["a finished battle", played(fury, 6), "open"],
    ["a running battle", battle, "sealed"],
    ["a battle at its step cap", { ...played(fury, 7, {}, 3), stopped: "step_cap" }, "sealed"],
    ["a running battle with a chosen seed", played(fury, 8, chosen(), 3), "open"],
    ["a branch of a running battle", branchOf(battle), "hidden"],
    ["a battle that chose a running one's seed", played(fury, 1, chosen()), "hidden"],
    ["another game that chose that seed", played(flappy, 1, chosen()), "hidden"],
    ["a battle that an error stopped", stopped, "open"],
    ["a branch of a stopped battle", branchOf(stopped), "open"],
    ["a running flight", flight, "open"],
    ["a branch of a running flight", branchOf(flight), "open"],
    ["a finished round of an open challenge", round, "hidden"],
    ["a running round of an open challenge", played(fury, open, chosen(), 3), "hidden"],
    ["a branch of such a round", branchOf(round), "hidden"],
    ["another game that chose a round's seed", played(oregon, open, chosen()), "hidden"],
    ["a round of the daily challenge", played(flappy, today, chosen()), "hidden"],
    ["an unfinished round of a closed challenge", played(fury, closed, chosen(), 3), "open"],
    ["a running match", played(duel, 9, {}, 3), "sealed"],
    ["a running match with a chosen seed", match, "sealed"],
    ["a branch of that match", matchBranch, "hidden"],
    ["a branch of that branch", branchOf(matchBranch), "hidden"],
    ["a forfeited match", forfeited.log, "open"],
    ["an aborted match", aborted.log, "open"],
    [
      "a match that an error stopped",
      { ...played(duel, 11, {}, 3), stopped: "game_threw" },
      "open",
    ],
  ];
  store(path, kinds.map(([, log]) => log));
  return kinds;
}

/** What a page gives away of `log`. */
function kindOfPage(html: string, log: Log): Kind {
  if (!html.includes('<script id="data"')) return "hidden";
  const { sealed, log: { seed, draws, checkpoints, inputs } } = replayDataOf(html);
  if (seed === log.seed) return "open";
  assert.deepEqual([sealed, seed, draws, checkpoints], [true, 0, [], []]);
  if (log.seats) assert.ok(inputs.every(([, input]: string[]) => input === ""));
  return "sealed";
}

Deno.test("all that shows a session keeps the same secrets", async (t) => {
  using box = new Sandbox();
  const kinds = storeKinds(box.db);
  await using server = await Server.start(box);
  using db = new Database(box.db, "read");
  const visitor = server.visitor();

  await t.step("the server's page", async () => {
    for (const [what, log, kind] of kinds) {
      const { status, text } = await visitor.get(`sessions/${log.id}`);
      const expected = [kind, kind === "hidden" ? 403 : 200];
      assert.deepEqual([kindOfPage(text, log), status], expected, what);
      if (log.stopped === null || log.stopped === "step_cap") continue;
      assert.equal(dataOf(text).live, false, what);
      assert.doesNotMatch(textOf(text), /unfinished|Being played/i, what);
    }
  });

  await t.step("the frames that a page fetches", async () => {
    for (const [what, { id, seats }, kind] of kinds) {
      const { status, text } = await visitor.get(`sessions/${id}?frames=0`);
      assert.equal(status, kind === "hidden" ? 403 : 200, what);
      if (kind !== "sealed" || !seats) continue;
      for (const { ask, sides } of unpackFrames(JSON.parse(text))) {
        assert.deepEqual([ask!.id, sides], ["turn", undefined], what);
      }
    }
  });

  await t.step("a static site's page", async () => {
    const { games } = await GameRegistry.open([]);
    for (const [what, log, kind] of kinds) {
      const { body } = await renderRoute({ route: `sessions/${log.id}`, games, db, query: {} });
      assert.equal(kindOfPage(body, log), kind, what);
    }
  });

  await t.step(
    "a spectator's socket",
    () =>
      Promise.all(kinds.map(async ([what, { id, seats }, kind]) => {
        await using socket = await server.visitor().socket(`sessions/${id}`, {
          session: id,
          after: 0,
        });
        if (kind === "hidden") {
          await assertClosed(socket, CLOSED.refused, /cannot be watched/);
          return assert.deepEqual(socket.heard, [], what);
        }
        const { inputs, rendered } = await socket.next();
        assert.doesNotMatch(socket.heard[0], /"(seed|draws|checkpoints)"/, what);
        if (kind === "open") return;
        assert.ok(unpackFrames(rendered).every(({ sides }) => !sides), what);
        if (seats) assert.ok(inputs.every(([, input]: string[]) => input === ""), what);
      })).then(() => {}),
  );

  await t.step("an exported page, by id and from a file", async () => {
    // A page that is written needs a bundle, which is slow, so few of those are tried.
    const shown = ["a running battle", "a running match", "a battle that an error stopped"];
    for (const [what, log, kind] of kinds) {
      const file = box.write("copy.jsonl", recordingOf(log));
      if (kind === "hidden") {
        for (const name of [log.id, file]) {
          await box.fails(2, /cannot be a page yet.*secret/, ["export", name, "-o", "no.html"]);
        }
      } else if (shown.includes(what)) {
        const { stdout } = await box.ok(["export", file, "--format", "html"]);
        assert.equal(kindOfPage(stdout, log), kind, what);
      }
    }
    await box.fails(2, /--all needs --format transitions/, ["export", "--all", "--format", "html"]);
  });

  await t.step("a recording that has gone on from a running session, under its id", () => {
    const kindOf = (log: Log) => visibilityOf(db, fury, log).kind;
    assert.equal(kindOf(played(fury, 1, {}, 2)), "sealed");
    assert.equal(kindOf(played(fury, 1, { freshSeed: false }, 3)), "sealed");
    assert.equal(kindOf(played(fury, 1, {}, 4)), "hidden");
    assert.equal(kindOf(played(fury, 1)), "hidden");
    assert.equal(kindOf(played(fury, 404, {}, 3)), "sealed");
  });

  await t.step("a take-over", async () => {
    for (const [what, { id, game }, kind] of kinds) {
      const query = { tab: crypto.randomUUID(), from: id, step: 0 };
      await using socket = await server.visitor().socket(`play/${game}`, query);
      if (kind === "open") assert.equal((await socket.next()).steps, 0, what);
      else await assertClosed(socket, CLOSED.refused, kind === "hidden" ? /secret/ : /has ended/);
    }
  });

  await t.step("a spectator is told the players, the turn, the clock and the result", async () => {
    const query = { invite: crypto.randomUUID(), preset: "Easy" };
    await using ann = await server.member("Ann").play("duel", query);
    await using bob = await server.member("Bob").play("duel", query);
    const { id, seats } = await ann.until(({ id }) => id);
    await bob.until(({ id }) => id);
    await using watcher = await visitor.socket(`sessions/${id}`, { session: id, after: 0 });
    const { match } = await watcher.next();
    assert.deepEqual([match.seats, match.seat, match.turn], [seats, undefined, 0]);
    assert.ok(match.leftMs > 0);
    const players = ann.state.seat === 0 ? [ann, bob] : [bob, ann];
    for (const [step, typed] of ["random", "random", "resign"].entries()) {
      const { turn } = await ann.until(({ steps }) => steps === step);
      await players[turn].until(({ steps }) => steps === step);
      await watcher.until(({ match, steps }) => steps === step && match.turn === turn);
      await players[turn].answer(typed);
    }
    const last = await watcher.until(({ over }) => over);
    assert.match(last.over, /^(Ann|Bob) wins/);
    assert.equal(last.match, undefined);
    const { text } = await visitor.get(`sessions/${id}`);
    assert.ok(textOf(text).includes(last.over));
    assert.ok(!/Seat \d/.test(watcher.heard.join()), "the frames name the players");
  });
});
