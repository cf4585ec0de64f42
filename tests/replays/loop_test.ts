import assert from "node:assert/strict";
import { openStore, play, runBot } from "reprise";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { oregon } from "../../games/oregon/oregon.ts";
import { BotDriver } from "../../replays/play/bot.ts";
import { playOn } from "../../replays/play/loop.ts";
import { Sandbox } from "../sandbox.ts";
import { begin } from "../sessions.ts";

/** A driver that gives `texts` in turn, and keeps the refusals that it gets. */
function typist(...texts) {
  const refusals = [];
  const reply = () => texts.length ? { typed: texts.shift(), ms: 7 } : undefined;
  return { refusals, reply, refused: ({ refused }) => refusals.push(refused) };
}

Deno.test("the loop says why it stopped, and notes a step cap until play goes on", async () => {
  const session = begin(flappy, 1), waiting = new BotDriver(session, () => () => "wait");
  assert.equal(await playOn(session, typist("wait")), "left");
  assert.deepEqual([session.steps, session.log.stopped], [1, null]);
  assert.equal(await playOn(session, waiting, { signal: AbortSignal.abort() }), "left");
  assert.equal(await playOn(session, waiting, { maxSteps: 5 }), "step_cap");
  assert.deepEqual([session.steps, session.log.stopped], [5, "step_cap"]);
  assert.equal(await playOn(session, waiting), "ended");
  assert.deepEqual([session.log.ending, session.log.stopped], ["crashed", null]);
});

Deno.test("a stored step cap is dropped when the session is stored with more steps", async () => {
  using box = new Sandbox();
  using store = openStore(box.db);
  const session = play(flappy);
  await runBot(session, () => () => "wait", { maxSteps: 5 });
  for (const stopped of ["step_cap", null]) {
    store.save(session);
    assert.deepEqual(box.sql("SELECT stopped FROM sessions"), [{ stopped }]);
    session.answer("wait");
  }
});

Deno.test("a refusal goes back to the driver, and the same ask comes again", async () => {
  const session = begin(fury, 1), driver = typist("what?", " b4");
  await playOn(session, driver);
  assert.match(driver.refusals.join(), /^A shot is one row letter/);
  assert.deepEqual(session.log.inputs, [[1, "B4", 7]]);
});

Deno.test("a forfeit is thrown, and noted in the log", async () => {
  const session = begin(fury, 1);
  await assert.rejects(playOn(session, new BotDriver(session, () => () => "?")), /answered "\?"/);
  assert.deepEqual([session.steps, session.log.stopped], [0, "bot_illegal"]);
});

Deno.test("the loop gives a reaction time only for a driver that has one", async () => {
  const toTheHunt = ["no", "1", "200", "50", "50", "50", "50", "hunt"];
  for (const [reactionMs, last] of [[undefined, "1"], [321, "321"], [0, "0"]]) {
    const session = begin(oregon, 1);
    await playOn(session, { ...typist(...toTheHunt), reactionMs });
    assert.equal(session.log.inputs.at(-1)[1], last);
  }
});

Deno.test("a signal ends the wait for a driver that never replies", async () => {
  const driver = { reply: () => new Promise(() => {}) }, stop = new AbortController();
  const playing = playOn(begin(fury, 1), driver, { signal: stop.signal });
  stop.abort();
  assert.equal(await playing, "left");
});

Deno.test("a game's own command stores why a bot was stopped, as eval does", async () => {
  using box = new Sandbox();
  await box.ok(["flappy", "--bot", "simple", "--headless", "--max-steps", 5]);
  await box.fails(2, /answered "swim"/, [
    "flappy",
    "--bot",
    `read -r _; echo '{"input": "swim"}'; read -r _`,
  ]);
  assert.deepEqual(box.sql("SELECT steps, stopped FROM sessions ORDER BY key"), [
    { steps: 5, stopped: "step_cap" },
    { steps: 0, stopped: "bot_illegal" },
  ]);
});
