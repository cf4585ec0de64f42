import assert from "node:assert/strict";
import type { Ask } from "../../games/core/ask.ts";
import { fromGenerator, type Game } from "../../games/core/game.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { fury } from "../../games/fury/fury.ts";
import { playLive } from "../../replays/play/live.ts";
import { Person } from "../../replays/play/person.ts";
import { Ticker } from "../../replays/play/ticker.ts";
import { branch, inputsOf } from "../../replays/session/cursor.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { played } from "../recordings.ts";
import { FakeDisplay, type Happening } from "./display.ts";

const WHO = { origin: "live", player: "Ada" } as const;
const number = (min: number, max = min): Ask => ({ id: "n", prompt: "", kind: "number", min, max });
const choice = (choices: string, more = {}): Ask => ({
  id: "c",
  prompt: "",
  kind: "choice",
  choices: choices.split(" "),
  ...more,
});

/** A session that puts `asks` in turn, over the frame of each step. */
function quiz(asks: Ask[], frames: string[][] = []) {
  const game: Game<unknown, number> = {
    id: "quiz",
    rules: 1,
    options: () => ({}),
    render: (step) => frames[step] ?? [],
    start() {
      let step = 0;
      function* play() {
        for (; step < asks.length; step++) yield asks[step];
        return { ending: "done", score: 0 };
      }
      return fromGenerator(play(), { view: () => step, checkpoint: () => ({}) });
    },
  };
  return new SessionEngine(game as Game, WHO);
}

/** The places in `asks` of those that are put to a person who always answers 1. */
async function asked(...asks: Ask[]) {
  using display = new FakeDisplay(Array(asks.length).fill(null));
  display.answers = Array(asks.length).fill("1");
  const session = quiz(asks);
  assert.equal(await playLive(display, session), "ended");
  assert.deepEqual(session.log.inputs.map(([, input]) => input), asks.map(() => "1"));
  return display.questions.map(({ ask }) => asks.indexOf(ask));
}

Deno.test("the only legal answer is given for a person, and recorded", async () => {
  assert.deepEqual(await asked(number(1, 2), number(1), number(1), number(0, 1)), [0, 3]);
  assert.deepEqual(await asked(number(1, 2), choice("1", { barred: { 2: "No." } })), [0]);
  assert.deepEqual(await asked(choice("1 2"), choice("1")), [0]);
});

Deno.test("a Continue and a choice by key are still asked, and no game plays itself", async () => {
  assert.deepEqual(await asked(number(1, 2), choice("1"), choice("1")), [0, 1, 2]);
  assert.deepEqual(await asked(choice("1 2"), choice("1", { keys: { up: "1" } })), [0, 1]);
  assert.deepEqual(await asked(...Array.from({ length: 20 }, () => number(1))), [0, 9, 18]);
});

Deno.test("news stays up for longer before it is answered, and longer still if away", async () => {
  const wait = async (news: string, ...happenings: Happening[]) => {
    using display = new FakeDisplay([...happenings, null]);
    display.answers = ["1"];
    await playLive(display, quiz([number(1, 2), number(1)], [["The shop"], ["The shop", news]]));
    assert.equal(display.scenes[0].frame[1], news);
    return display.now;
  };
  const news = "Thieves have taken half of your food in the night.";
  assert.ok(await wait("") < 500);
  assert.equal(await wait(news), await wait("") + 1500);
  assert.equal(await wait(news, 1000, "away"), await wait(news) + 1000);
  assert.equal(await wait(news, 100, "space"), 100);
});

async function unfolded(next: Ask, ...happenings: Happening[]) {
  using display = new FakeDisplay(happenings);
  display.answers = ["1", "1"];
  const session = quiz([number(1, 2), next], [["fair"], ["foul", "snow", "", "ice"]]);
  Object.assign(display, { unfoldsFrom: () => session.steps === 1 ? 1 : undefined });
  await playLive(display, session);
  return {
    frames: display.scenes.map(({ frame }) => frame.join()),
    kept: display.keptEvents.map(({ name }) => name),
    row: session.log.inputs[1],
  };
}

Deno.test("news unfolds under the old heading; a key skips, and an answer's is kept", async () => {
  const ask = number(1, 2), frames = ["fair,snow,,", "fair,snow,,ice"], row = [2, "1", 0];
  assert.deepEqual(await unfolded(ask, null, null), { frames, kept: [], row });
  assert.deepEqual(await unfolded(ask, 9, "space"), { frames: [frames[0]], kept: [], row });
  assert.deepEqual(await unfolded(ask, 9, "1"), { frames: [frames[0]], kept: ["1"], row });
});

Deno.test("unfolding takes no time from a shot", async () => {
  const shot: Ask = { id: "shoot", prompt: "", kind: "reaction", limitMs: 5000 };
  assert.deepEqual((await unfolded(shot, null, null, null, 250, "space")).row, [2, "250", 250]);
});

Deno.test("a flight waits for its first flap", async () => {
  using display = new FakeDisplay([60_000, "x", "space", null]);
  const session = new SessionEngine(flappy as Game, WHO);
  assert.equal(await playLive(display, session), "left");
  assert.deepEqual([...inputsOf(flappy, session.log)], ["flap"]);
});

async function takenOver(...happenings: Happening[]) {
  using display = new FakeDisplay(happenings);
  const session = branch(flappy, played(flappy, 1, {}, 5), 5, WHO), { id, log } = session;
  await playLive(display, session);
  return {
    log,
    inputs: [...inputsOf(flappy, log)].slice(5),
    ms: display.now,
    renamed: id !== log.id,
  };
}

Deno.test("a take-over goes a tick at a time, and back, even before its start", async () => {
  assert.partialDeepStrictEqual(await takenOver(".", ".", "space", "."), { renamed: false, ms: 0 });
  const { inputs, log, renamed } = await takenOver(".", ".", "space", "space", ",", ",", ".", "up");
  assert.deepEqual([inputs, log.parentStep, renamed], [["wait", "wait", "flap"], 5, true]);
  const back = await takenOver(".", ...Array(9).fill(","), ".");
  assert.deepEqual([back.log.steps, back.log.parentStep], [1, 0]);
});

Deno.test("a take-over can be slowed down, but not sped up", async () => {
  const ticks = async (...keys: string[]) => (await takenOver(".", ...keys, "/", null, null)).ms;
  assert.equal(await ticks("-", "-"), 4 * await ticks());
  assert.equal(await ticks("+"), await ticks());
});

Deno.test("a crash can be taken back, but only once the take-over controls have been used", async () => {
  const crashed = (await takenOver(...Array(200).fill(null), ",")).log;
  assert.equal(crashed.ending, "crashed");
  const { log } = await takenOver(".", ...Array(200).fill("."), ",");
  assert.deepEqual([log.ending, log.score, log.steps], [null, null, crashed.steps - 1]);
});

Deno.test("a game that is no branch has no take-over controls", async () => {
  using display = new FakeDisplay(["space", null, ".", ",", "-", null]);
  const session = new SessionEngine(flappy as Game, WHO);
  await playLive(display, session);
  assert.equal(session.steps, 2);
  assert.ok(display.scenes.every(({ takeOver }) => !takeOver));
});

Deno.test("FURY never tells two hits or two misses running in the same words", () => {
  const session = new SessionEngine(fury, { ...WHO, seed: 1, options: { level: "hard" } });
  const told: Record<string, string[]> = { "Hit!": [], "Miss.": [] };
  while (!session.outcome) {
    session.answer(fury.targets!(session.view())[0].input);
    const [, result, words] = /: (Hit!|Miss\.) (.*)/.exec(session.frame().join("\n"))!;
    assert.notEqual(words, told[result].at(-1));
    told[result].push(words);
  }
  assert.ok(new Set(told["Miss."]).size > 5);
});

Deno.test("a shot that needs leave to signal waits for it, and is never taken twice", async () => {
  using display = new FakeDisplay([null, null, null, 100, "away", 200, "space"]);
  const leave = [false, false, true];
  const person = new Person(new Ticker(display, () => [], false), () => leave.shift()!);
  const reply = await person.reply({ id: "shot", prompt: "", kind: "reaction", limitMs: 5000 });
  assert.deepEqual(reply, { typed: "300", ms: 300 });
  assert.equal(display.scenes.map(({ kind }) => kind).join(), "steady,steady,steady,signal,signal");
});
