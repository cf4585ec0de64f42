import assert from "node:assert/strict";
import { join } from "node:path";
import * as reprise from "reprise";
import { words } from "../docs/examples/words.ts";
import { ROOT, Sandbox } from "./sandbox.ts";

const { flappy, fury, openStore, oregon, play, runBot } = reprise;
const MOD = join(ROOT, "mod.ts");

function fall(setup) {
  const session = play(flappy, setup);
  while (!session.outcome) session.answer("wait");
  return session;
}

const glider = () => ({ high, lifts, rolls }) =>
  lifts === 0 && high < (rolls.find(({ column }) => column > 0)?.gap ?? 9) ? "flap" : "wait";

Deno.test("the public names are these and no others", async () => {
  const values = `duel flappy fromGenerator fury ink openStore oregon pick play readRecording runBot
    shuffle verifyRecording writeRecording`.split(/\s+/);
  assert.deepEqual(Object.keys(reprise), values);
  const types =
    `Ask Bot BotContext BotWithNotes DuelOptions DuelView EarlierStep FlappyOptions FlappyView Frame
    FuryOptions FuryView Game GameDefinition HighScore Ink Mismatch Observation OregonView Outcome
    Rating Refusal Rng Run Session SessionError SessionSummary Standing StepNotes Store Transition World`
      .split(/\s+/);
  using box = new Sandbox();
  const { stdout } = await box.exec([Deno.execPath(), "doc", "--json", MOD]);
  const [{ symbols }] = Object.values(JSON.parse(stdout).nodes);
  assert.deepEqual(symbols.map(({ name }) => name).sort(), [...types, ...values]);
});

Deno.test("everything public is documented, and names only public types", async () => {
  using box = new Sandbox();
  const { code, stderr } = await box.exec([Deno.execPath(), "doc", "--lint", MOD]);
  assert.equal(code, 0, stderr);
});

Deno.test("a refusal, or an answer after the end, changes nothing", () => {
  const session = play(fury, { seed: 7 });
  const before = session.view();
  assert.equal(typeof session.answer("what?").refused, "string");
  assert.deepEqual([session.steps, session.view()], [0, before]);
  assert.equal(session.answer(" b4 "), undefined);
  assert.deepEqual([session.steps, session.view().turnsLeft], [1, before.turnsLeft - 1]);

  const over = fall({ seed: 1 }), { steps } = over;
  assert.deepEqual(over.answer("flap"), { refused: "The game is over." });
  assert.equal(over.steps, steps);
});

Deno.test("a session's functions can be passed on by themselves", () => {
  const session = play(fury, { seed: 7 }), { answer, view, frame } = session;
  ["a1", "b2"].forEach(answer);
  assert.deepEqual([view().last.shot, frame()], ["B2", session.frame()]);
});

Deno.test("a session without a seed gets a fresh one, which repeats it", async () => {
  const [a, b] = [play(flappy), play(flappy)];
  assert.notEqual(a.seed, b.seed);
  const again = play(flappy, { seed: a.seed });
  for (const session of [a, again]) await runBot(session, glider, { maxSteps: 300 });
  assert.deepEqual(again.frame(), a.frame());
  assert.notEqual(again.id, a.id);
});

Deno.test("a bad seed, option, player or limit is refused by name", async () => {
  for (const seed of [-1, 1.5, NaN, 2 ** 53]) {
    assert.throws(() => play(fury, { seed }), /a seed is/);
  }
  assert.throws(() => play(fury, { options: { levle: "hard" } }), /levle/);
  assert.throws(() => play(fury, { player: "" }), /player/);
  await assert.rejects(runBot(play(flappy), glider, { maxSteps: -1 }), /maxSteps/);
  await assert.rejects(runBot(play(flappy), glider, { reactionMs: 0.5 }), /reactionMs/);
  await assert.rejects(runBot({ ...play(flappy) }, glider), /a session that play\(\) returned/);
});

Deno.test("runBot stops at the cap, and goes on from there", async () => {
  const session = play(flappy, { seed: 1 });
  assert.equal(await runBot(session, glider, { maxSteps: 50 }), undefined);
  assert.equal(session.steps, 50);
  assert.deepEqual(await runBot(session, glider), await runBot(play(flappy, { seed: 1 }), glider));
});

Deno.test("saving again appends, and a session reads back in the command line", async () => {
  using box = new Sandbox();
  using store = openStore(box.db);
  const session = play(flappy, { seed: 3, player: "Zoë" });
  await runBot(session, glider, { maxSteps: 120 });
  store.save(session);
  assert.deepEqual(store.scores(flappy, { all: true }), []);
  const { ending, score } = await runBot(session, glider);
  store.save(session);
  store.save(session);
  assert.deepEqual(box.sql("SELECT player, origin FROM sessions"), [
    { player: "Zoë", origin: "library" },
  ]);
  assert.equal(store.verify(session.id.slice(0, 8)), undefined);
  const { id, steps } = session;
  assert.deepEqual(
    await box.json(["replay", "last", "--headless"]),
    { id, game: "flappy", seed: 3, steps, ending, score },
  );
});

Deno.test("verify gives the first difference, and needs a game of one's own", () => {
  using box = new Sandbox();
  using store = openStore(box.db);
  const session = play(words, { seed: 1 });
  session.answer("zzzz");
  store.save(session);
  assert.throws(() => store.verify("last"), /needs the game "words"/);
  assert.equal(store.verify("last", words), undefined);
  const [{ value }] = box.sql("SELECT value FROM draws"), other = (value + 1) % 14;
  box.sql(`UPDATE draws SET value = ${other}`);
  assert.deepEqual(
    store.verify("last", words),
    { step: 0, field: "draw secret", expected: value, found: other },
  );
  assert.throws(() => store.verify("no-such-id"), /no-such-id/);
});

Deno.test("a program's games are listed, best first, and never ranked", async () => {
  using box = new Sandbox();
  using store = openStore(box.db);
  const scores = [];
  for (const seed of [1, 2, 3]) {
    const session = play(flappy, { seed });
    scores.push((await runBot(session, glider)).score);
    store.save(session);
  }
  store.save(fall());
  assert.deepEqual(store.scores(flappy), []);
  assert.deepEqual(
    store.scores(flappy, { all: true, limit: 2 }).map(({ score }) => score),
    scores.sort((a, b) => b - a).slice(0, 2),
  );
  assert.throws(() => store.scores(flappy, { limit: -1 }), /limit/);
  assert.deepEqual(store.leaderboard(fury), []);
  assert.throws(() => store.leaderboard(oregon), /no registered players/);
});

Deno.test("a file that is no database is refused and left alone", () => {
  using box = new Sandbox();
  const notes = "Not a database.\n".repeat(100);
  assert.throws(() => openStore(box.path(box.write("notes.txt", notes))), /notes\.txt/);
  assert.equal(box.read("notes.txt"), notes);
});

Deno.test("a store can be kept in memory", () => {
  using store = openStore(":memory:");
  store.save(fall({ seed: 1 }));
  assert.equal(store.scores(flappy, { all: true }).length, 1);
  assert.throws(() => Deno.statSync(":memory:"));
});

Deno.test("a game that no command could load is refused", () => {
  assert.throws(() => play({ ...words, id: "My Game" }), /a game's id is/);
});

Deno.test("every function that takes a game takes one without options()", () => {
  const { options: _, ...bare } = { ...words, league: { bonus: 0, win: "won" } };
  const game = { ...bare, start: (_, world) => words.start(words.options({}), world) };
  const session = play(game, { seed: 1 }), text = reprise.writeRecording(session);
  using store = openStore(":memory:");
  store.save(session);
  assert.deepEqual(store.list({ game }).map(({ options }) => options), [{}]);
  assert.deepEqual([store.scores(game), store.leaderboard(game)], [[], []]);
  assert.equal(store.verify("last", game) ?? reprise.verifyRecording(text, game), undefined);
  for (const again of [store.load("last", game), reprise.readRecording(text, game)]) {
    assert.deepEqual(again.frame(), session.frame());
  }
});

Deno.test("a session has its documented members, and no way to the engine", () => {
  const session = play(fury),
    members = "id seed steps ask outcome error view frame answer fork transitions notes";
  assert.deepEqual(Reflect.ownKeys(session), members.split(" "));
  assert.equal(Object.getPrototypeOf(session), Object.prototype);
});

Deno.test("a session that is spread or made into JSON has its fields, and no draws", () => {
  const session = play(fury, { seed: 7 });
  session.answer("b4");
  const { id, ask } = session, fields = JSON.stringify({ id, seed: 7, steps: 1, ask });
  assert.deepEqual([JSON.stringify(session), JSON.stringify({ ...session })], [fields, fields]);
});
