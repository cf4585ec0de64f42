import assert from "node:assert/strict";
import { flappy } from "../../games/flappy/flappy.ts";
import type { Scene } from "../../replays/play/display.ts";
import { Person } from "../../replays/play/person.ts";
import { Playback } from "../../replays/play/playback.ts";
import { Ticker } from "../../replays/play/ticker.ts";
import { Cursor } from "../../replays/session/cursor.ts";
import { played } from "../recordings.ts";
import { FakeDisplay, type Happening } from "./display.ts";

const KEYS = { up: "up", w: "up", left: "left", down: "down", right: "right" };
const TICK = { id: "t", prompt: "", kind: "tick", micros: 50_000, keys: KEYS, idle: "-" } as const;

async function ticks(...happenings: Happening[]) {
  using display = new FakeDisplay(happenings);
  const person = new Person(new Ticker(display, () => [], false));
  const inputs = [];
  for (let reply; (reply = await person.reply(TICK));) inputs.push(reply.typed);
  return inputs.join(" ");
}

Deno.test("each tick takes one key, and a held key does not pile up", async () => {
  assert.equal(await ticks("up", "left", null, null, null), "up left -");
  assert.equal(await ticks("up", "up", "w", "x", "up", null, "up", null, null), "up up -");
  assert.equal(await ticks("up", "left", null, "left", "left", null, null), "up left -");
  // Of too many, the last still counts.
  const many = ["up", "left", "down", "left", "up", "right"];
  assert.equal(await ticks(...many, null, null, null, null), "up left right -");
  assert.equal(await ticks("up", "left", "ctrl-c", "down", "enter", null, null), "up -");
});

Deno.test("a short delay is made up, and after a longer one the game does not race", async () => {
  /** When each of three ticks ends, if the machine loses `delay` ms after the first. */
  async function ends(delay: number) {
    using display = new FakeDisplay([10_000]);
    const ticker = new Ticker(display, () => [], false), times = [];
    for (const lost of [delay, 0, 0]) {
      await ticker.tick(TICK);
      times.push(display.now);
      display.now += lost;
    }
    return times;
  }
  assert.deepEqual(await ends(70), [50, 120, 150]);
  assert.deepEqual(await ends(200), [50, 250, 300]);
});

async function shot(...happenings: Happening[]) {
  using display = new FakeDisplay(happenings);
  const { random } = Math;
  // The signal comes after 1,500 ms.
  Math.random = () => 0;
  const reply = new Person(new Ticker(display, () => [], false))
    .reply({ id: "shoot", prompt: "", kind: "reaction", limitMs: 5000 });
  Math.random = random;
  return (await reply)?.typed;
}

const held = (ms: number) => Array.from({ length: ms / 40 }, () => [40, "space"]).flat();

Deno.test("a key that is held from before the signal is no shot", async () => {
  assert.equal(await shot(1700, "space"), "200");
  assert.equal(await shot(500, "enter", 1200, "space"), "200");
  assert.equal(await shot(...held(7000)), "5001");
  assert.equal(await shot(1000, "space", 620, ...held(7000)), "5001", "repeats begin after it");
  assert.equal(await shot(...held(1600), 300, "space"), "400", "let go, and pressed again");
});

Deno.test("the player steps, jumps, explains a letter that is not Latin, and quits", async () => {
  const cursor = new Cursor(flappy, played(flappy, 1, {}, 20));
  using display = new FakeDisplay(["right", "right", "left", "5", "й", "end", "escape", "home"]);
  assert.equal(await new Playback(display, cursor, { playing: false }).run(), false);
  const positions = display.scenes.map((scene) => (scene as Scene & { kind: "replay" }).position);
  assert.deepEqual(positions.map(({ step }) => step), [0, 1, 2, 1, 10, 10, 20]);
  assert.match(positions[5].notice, /"й" is not a Latin letter/);
  assert.equal(positions[6].notice, "");
});
