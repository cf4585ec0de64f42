import assert from "node:assert/strict";
import { duel } from "../../games/duel/duel.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { oregon } from "../../games/oregon/oregon.ts";
import type { Game } from "../../games/core/game.ts";
import { branchAgainstBots, seatsAgainstBots } from "../../replays/play/opponent.ts";
import { PlaybackClock } from "../../replays/play/playback-clock.ts";
import { Cursor } from "../../replays/session/cursor.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import type { Log } from "../../replays/session/log.ts";
import { played } from "../recordings.ts";
import { FakeDisplay } from "./display.ts";

const FLIGHT = played(flappy, 1), JOURNEY = played(oregon, 9);

/** A clock at the end of the first `steps` steps of `whole`, whose time passes only by `wait`. */
function watching(game: Game, whole: Log, steps: number, live = true) {
  const time = new FakeDisplay([]), log = { ...whole, steps };
  const clock = new PlaybackClock(new Cursor(game, log).seek(steps), { live });
  clock.restartStep();
  return {
    clock,
    wait(ms: number) {
      for (const until = time.now + ms; time.now < until; clock.catchUp()) time.now += 5;
      return `${clock.state} ${clock.cursor.step}`;
    },
    add(count: number, isLive = true) {
      log.steps += count;
      clock.update(isLive);
    },
    [Symbol.dispose]: () => time[Symbol.dispose](),
  };
}

const { ask } = new Cursor(flappy, FLIGHT).session;
const TICK_MS = ask.kind === "tick" ? ask.micros / 1000 : NaN;

Deno.test("a live flight shows each tick of a batch, and skips a backlog", () => {
  using view = watching(flappy, FLIGHT, 5);
  assert.equal(view.wait(5000), "live 5");
  view.add(3);
  assert.deepEqual(
    [1, 1, 1, 1].map(() => view.wait(TICK_MS)),
    [6, 7, 8, 8].map((n) => `live ${n}`),
  );
  view.add(40);
  assert.equal(view.wait(320), "live 48");
  view.add(2, false);
  assert.equal(view.wait(2 * TICK_MS), "end 50");
});

Deno.test("a live game of prompts shows an answer at once, however long it took", () => {
  const inputs = JOURNEY.inputs.map(([step, input]) => [step, input, 9000]) as Log["inputs"];
  using view = watching(oregon, { ...JOURNEY, inputs }, 2);
  view.add(1);
  assert.ok(view.clock.line!.endsWith(` ${inputs[2][1]}`));
  assert.equal(view.wait(250), "live 3");
  view.add(10);
  assert.equal(view.wait(260), "live 13");
});

Deno.test("a spectator pauses, goes back, and returns to the present", () => {
  using view = watching(flappy, FLIGHT, 5);
  const { clock } = view;
  clock.toggle();
  view.add(30);
  assert.equal(view.wait(1000), "paused 5");
  clock.toggle();
  assert.equal(view.wait(2 * TICK_MS), "playing 7");
  clock.setSpeed(16);
  assert.equal(view.wait(2 * TICK_MS), "live 35");
  assert.equal(clock.speed, 1);
  clock.pause();
  clock.seek(3);
  view.add(1);
  assert.equal(view.wait(1000), "paused 3");
  clock.seekEnd();
  view.add(1);
  assert.equal(view.wait(TICK_MS), "live 37");
});

Deno.test("a game that was left is not live, until its player is back", () => {
  using view = watching(flappy, FLIGHT, 5, false);
  view.add(0, false);
  assert.equal(view.wait(100), "end 5");
  view.add(0);
  assert.equal(view.wait(100), "live 5");
  view.add(0, false);
  view.clock.toggle();
  view.add(1);
  assert.equal(view.wait(TICK_MS), "playing 1");
});

Deno.test("holding the timeline holds the picture, and letting go plays on", () => {
  using view = watching(flappy, FLIGHT, 20, false);
  const { clock } = view;
  clock.toggle();
  clock.hold();
  assert.equal(view.wait(1000), "playing 0");
  clock.seek(20);
  clock.seek(10);
  assert.equal(view.wait(1000), "playing 10");
  clock.release();
  assert.equal(view.wait(TICK_MS), "playing 11");

  clock.hold();
  view.add(10);
  assert.equal(clock.position.steps, 20);
  clock.seek(20);
  clock.release();
  assert.equal(view.wait(5), "live 30");
});

Deno.test("a take-over has the seat that was shown, or else the one whose turn it is", () => {
  const ann = { origin: "live", player: "Ann", city: null } as const;
  const match = new SessionEngine(duel, { ...ann, seats: seatsAgainstBots(duel, ann) });
  match.answer("random");
  const seatTaken = (step: number, side?: number) =>
    branchAgainstBots(duel, match.log, step, ann, side).log.seats!.indexOf(ann);
  assert.deepEqual([seatTaken(0), seatTaken(1), seatTaken(0, 1), seatTaken(1, 0)], [0, 1, 1, 0]);
});
