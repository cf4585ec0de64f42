import assert from "node:assert/strict";
import type { ColourOptions } from "../../games/core/colour-render.ts";
import type { Frame } from "../../games/core/frame.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { COLOURED_SKINS } from "../../games/flappy/options.ts";
import { toCells, widthOf } from "../../replays/screen/cells.ts";
import { safeLine } from "../../replays/screen/escape.ts";
import { Cursor } from "../../replays/session/cursor.ts";
import { SessionEngine } from "../../replays/session/engine.ts";
import { botSession } from "../sessions.ts";

const start = (options = {}, game = flappy) =>
  new SessionEngine(game, { origin: "bot", player: "test", seed: 1, options });
const inColour = (session: SessionEngine, options: ColourOptions = {}, narrow = false) =>
  session.frame(undefined, undefined, narrow, options);

/** The colour of each pixel under the title, as its number among xterm's 256. */
function pixelsOf(frame: Frame) {
  return frame.slice(1).flatMap((line) => {
    const { chars, styles = [] } = toCells(line, 1000, true);
    return ["▀", "▄"].map((half) =>
      styles.map((style, x) =>
        Number((chars[x] === half ? /38;5;(\d+)/ : /48;5;(\d+)/).exec(style)?.[1])
      )
    );
  });
}

const BIRD = [220, 214, 208, 202], ROLL = [112, 70, 28], GHOST = 247, CRASH = 160;
const rowsWith = (frame: Frame, colours: number[]) =>
  pixelsOf(frame).flatMap((row, y) => row.some((colour) => colours.includes(colour)) ? y : []);

Deno.test("only the default skins are drawn in colour, and only for flappy's own render", () => {
  for (const options of [{}, COLOURED_SKINS]) {
    assert.ok(rowsWith(inColour(start(options)), BIRD)[0]);
  }
  for (const skin of ["roll_skin", "p_skin", "blank_skin", "v_border", "h_border"]) {
    const session = start({ ...COLOURED_SKINS, [skin]: "#" });
    assert.deepEqual(inColour(session), session.frame(), skin);
  }
  assert.deepEqual(inColour(start({}, { ...flappy, render: () => ["mine"] })), ["mine"]);
});

Deno.test("a coloured frame has the plain one's title and height, and fits its window", async () => {
  const cursor = new Cursor(flappy, (await botSession(flappy, "simple", 1, 3000)).log);
  for (const step of [0, 90, 150, Infinity]) {
    const { session } = cursor.seek(step);
    for (const narrow of [false, true]) {
      const plain = session.frame(undefined, undefined, narrow);
      for (const backdrop of [false, true]) {
        const frame = inColour(session, { backdrop }, narrow);
        assert.equal(frame.length, plain.length);
        assert.equal(Math.max(...frame.map(widthOf)), narrow ? 40 : 79);
        if (!narrow) assert.equal(safeLine(frame[0], false), plain[0]);
      }
    }
  }
  for (const options of [{ width: 1, height: 1 }, { cooldown_tile: 0, roll_range: 1e9 }]) {
    const session = start(options);
    while (!session.outcome) session.answer("wait");
    assert.equal(inColour(session, { backdrop: true }).length, session.frame().length);
  }
});

Deno.test("the bird fits between a roll's ends exactly when it passes", () => {
  const results = new Set();
  for (let high = 1; high <= 18; high++) {
    const session = start({ high, width: 12, speed_h: 1e-6, cooldown_tile: 99 });
    while (session.view().rolls[0]?.column !== 6) session.answer("wait");
    const frame = inColour(session);
    const roll = rowsWith(frame, ROLL);
    const touches = rowsWith(frame, BIRD).some((y) => roll.includes(y));
    for (let i = 0; i < 6; i++) session.answer("wait");
    assert.equal(touches, session.outcome !== undefined, `at height ${high}`);
    results.add(touches);
  }
  assert.equal(results.size, 2);
});

Deno.test("a bird above the top, a ghost, a crash and a new best each show", () => {
  assert.deepEqual(rowsWith(inColour(start({ high: 40 })), BIRD), [0, 1, 2, 3]);
  const session = start();
  assert.deepEqual(rowsWith(inColour(session, { ghost: { high: 5 } }), [GHOST]), [25, 26, 27]);
  assert.deepEqual(rowsWith(inColour(session), [CRASH, GHOST]), []);
  while (!session.outcome) session.answer("wait");
  assert.equal(rowsWith(inColour(session), [CRASH])[0], 12);
  assert.equal(rowsWith(inColour(session, { isNewBest: true }), BIRD)[0], 12);
});
