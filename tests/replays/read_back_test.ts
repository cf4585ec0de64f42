import assert from "node:assert/strict";
import {
  duel,
  flappy,
  fury,
  openStore,
  play,
  readRecording,
  runBot,
  verifyRecording,
  writeRecording,
} from "reprise";
import { GAMES } from "../../games/catalog.ts";
import { parseRecording } from "../../replays/formats/recording.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { played, recordingOf, sample, store as storeAt } from "../recordings.ts";
import { Sandbox } from "../sandbox.ts";
import { playRandomly, randomSession } from "../sessions.ts";

const textOf = (id) => Deno.readTextFileSync(sample(id));
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

Deno.test("a recording reads and writes back the same, however its file was saved", () => {
  for (const { id } of GAMES) {
    const text = textOf(id);
    for (const saved of [text, `\ufeff${text.replaceAll("\n", " \r\n\r\n")}\r\n`]) {
      assert.equal(verifyRecording(saved), undefined);
      assert.equal(writeRecording(readRecording(saved)), text);
    }
  }
});

Deno.test("a false, cut or wrong recording is refused with the cause", () => {
  const text = textOf("fury"), edited = text.replace('"score":72,"stopped"', '"score":9,"stopped"');
  assert.deepEqual(verifyRecording(edited), { step: 19, field: "score", expected: 72, found: 9 });
  assert.throws(() => readRecording(edited), /does not verify: step 19, score/);
  assert.throws(() => readRecording(text, flappy), /is of "fury", not of "flappy"/);
  for (const read of [readRecording, verifyRecording]) {
    assert.throws(() => read(text.slice(0, -3)), /recording:\d+: .* cut/);
    assert.throws(() => read(text.replace('"fury"', '"mine"')), /needs the game "mine"/);
    assert.throws(() => read(sample("fury")), /read its file first/);
  }
});

Deno.test("transitions are what the player saw, and their rewards and draws add up", () => {
  for (const game of GAMES) {
    const session = readRecording(textOf(game.id)), log = parseRecording(game.id, textOf(game.id));
    const live = new SessionEngine(game, log), start = live.score;
    const steps = [...session.transitions()];
    for (const { step, view, ask, input, ending } of steps) {
      assert.deepEqual([view, ask.id], [live.view(live.ask.seat), live.ask.id]);
      assert.deepEqual(JSON.parse(JSON.stringify(ask)), ask);
      live.answer(input);
      assert.deepEqual([step, ending], [live.steps, live.outcome?.ending ?? null]);
    }
    assert.deepEqual(
      steps.flatMap(({ step, draws }) => draws.map((draw) => [step, ...Object.values(draw)])),
      log.draws.filter(([step]) => step > 0).map((row) => row.toSpliced(1, 1)),
    );
    assert.deepEqual(
      log.seats?.map((_, seat) => sum(steps.map(({ rewards }) => rewards[seat]))) ??
        start + sum(steps.map(({ reward }) => reward)),
      log.scores ?? log.score,
    );
  }
});

Deno.test("a forfeit is read back, and rewards the last step", () => {
  const session = randomSession(duel, 1, 3);
  session.forfeit("out_of_time");
  const text = recordingOf(session.log), again = readRecording(text);
  assert.equal(writeRecording(again), text);
  const { ask, reward, rewards } = [...again.transitions()].at(-1);
  assert.deepEqual([reward, rewards], [session.log.scores[ask.seat], session.log.scores]);
});

Deno.test("a store lists and loads its sessions, which take no answers", async () => {
  using box = new Sandbox();
  const logs = [played(fury, 1), played(flappy, 2, { player: "Bob" }, 5), played(flappy, 3)];
  storeAt(box.db, logs);
  using store = openStore(box.db);
  const seeds = (query) => store.list(query).map(({ seed }) => seed);
  assert.deepEqual(
    [undefined, { game: flappy }, { game: "fury" }, { player: "bob" }, { limit: 1 }].map(seeds),
    [[3, 2, 1], [3, 2], [1], [2], [3]],
  );
  for (const log of logs) assert.equal(writeRecording(store.load(log.id)), recordingOf(log));
  const bobs = store.load("00000002");
  assert.throws(() => bobs.answer("wait"), /fork\(\)/);
  await assert.rejects(runBot(bobs, () => () => "wait"), /fork\(\)/);
  assert.equal(bobs.fork().answer("wait"), undefined);
  store.save(bobs);
  assert.deepEqual(store.list({ player: "Bob" }).map((row) => [row.steps, row.imported]), [
    [5, false],
  ]);
  box.sql("UPDATE sessions SET score = 99");
  assert.throws(() => store.load("last"), /does not verify/);
  assert.throws(() => store.load("game.jsonl"), /load takes a stored session's id/);
});

Deno.test("saving a recording imports it", () => {
  using store = openStore(":memory:");
  const log = played(fury, 1);
  store.save(readRecording(recordingOf(log)));
  assert.deepEqual(store.list().map(({ id, imported }) => [id, imported]), [[log.id, true]]);
  const other = readRecording(recordingOf(played(fury, 2, { id: log.id })));
  assert.throws(() => store.save(other), /conflicts with the stored session/);
});

const throwing = () => () => {
  throw new Error("no move");
};

Deno.test("no bot changes a session that was read back", async () => {
  using store = openStore(":memory:");
  const seats = ["Ann", "Bo"].map((player) => ({ origin: "live", player, city: "Oslo" }));
  const text = recordingOf(played(duel, 1, { ...seats[0], seats, freshSeed: true }, 3));
  store.save(readRecording(text));
  const match = store.load("last");
  await assert.rejects(runBot(match, throwing), /takes no answers/);
  assert.equal(await runBot(match, throwing, { maxSteps: 1 }), undefined);
  store.save(match);
  assert.equal(writeRecording(store.load("last")), text);
  assert.deepEqual(store.ratings(duel), []);
  const finished = readRecording(textOf("fury"));
  assert.deepEqual(await runBot(finished, throwing), finished.outcome);
});

Deno.test("a forfeit stays as it is when a bot is run again", async () => {
  const session = play(duel, { seed: 1 });
  await assert.rejects(runBot(session, throwing), /no move/);
  const text = writeRecording(session);
  await runBot(session, throwing, { maxSteps: 0 });
  await assert.rejects(runBot(session, () => () => "random"), /The game is over/);
  assert.equal(writeRecording(session), text);
});

Deno.test("a game's id works wherever the game does, and a duel's ratings can be read", () => {
  using store = openStore(":memory:");
  const seats = ["Ann", "Bo"].map((player) => ({ origin: "live", player, city: "Oslo" }));
  const match = new SessionEngine(duel, { ...seats[0], seats });
  for (const input of ["random", "random"]) match.answer(input);
  match.forfeit("resigned", 0);
  store.save(readRecording(recordingOf(match.log), "duel"));
  for (const id of ["flappy", "fury"]) store.save(playRandomly(play(id, { seed: 1 }), 1000));

  assert.equal(store.scores("flappy", { all: true }).length, 1);
  assert.deepEqual(store.scores("Flappy", { all: true }), store.scores(flappy, { all: true }));
  assert.deepEqual(store.scores("mine", { all: true }), []);
  assert.deepEqual(store.leaderboard("fury").map(({ name }) => name), ["Ann", "Bo"]);
  assert.equal(store.verify("last", "fury"), undefined);
  assert.equal(verifyRecording(writeRecording(store.load("last", "fury")), "fury"), undefined);
  assert.throws(() => store.load("last", "flappy"), /is of "fury", not of "flappy"/);
  assert.throws(() => store.leaderboard("mine"), /"mine" is not a built-in game/);
  assert.throws(() => store.scores(undefined), /expected a game or its id/);

  assert.throws(() => store.leaderboard(duel), /use ratings\(\)/);
  const winner = { rank: 1, name: "Bo", city: "Oslo", rating: 1662, wins: 1, draws: 0, losses: 0 };
  assert.deepEqual(store.ratings("duel", { limit: 1 }), [{
    ...winner,
    deviation: 290,
    provisional: true,
    rules: [1],
    imported: 1,
  }]);
  assert.deepEqual(store.ratings(duel).map(({ rating }) => rating), [1662, 1338]);
});
