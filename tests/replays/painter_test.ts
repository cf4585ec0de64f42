import assert from "node:assert/strict";
import xterm from "@xterm/headless";
import * as fc from "fast-check";
import { GAMES } from "../../games/catalog.ts";
import type { Frame } from "../../games/core/frame.ts";
import { Canvas } from "../../games/flappy/canvas.ts";
import { flappy } from "../../games/flappy/flappy.ts";
import { colour, sprite } from "../../games/flappy/pixels.ts";
import { crop, widthOf } from "../../replays/screen/cells.ts";
import { escapeControls, safeLine } from "../../replays/screen/escape.ts";
import { Painter } from "../../replays/screen/painter.ts";
import { Cursor } from "../../replays/session/cursor.ts";
import { botSession } from "../sessions.ts";

/** What an emulator shows after `bytes`: each row's cells, with their colours. */
async function screenAfter(bytes: string, cols: number, rows: number) {
  const terminal = new xterm.Terminal({ cols, rows, allowProposedApi: true });
  await new Promise<void>((resolve) => terminal.write(`\x1b[?7l${bytes}`, resolve));
  const screen = Array.from(
    { length: rows },
    (_, row) =>
      Array.from({ length: cols }, (_, column) => {
        const cell = terminal.buffer.active.getLine(row)!.getCell(column)!;
        const style = [cell.getFgColor(), cell.getBgColor(), cell.isBold(), cell.isDim()];
        return `${cell.getChars() || " "}${style}`;
      }).join("|"),
  );
  terminal.dispose();
  return screen;
}

async function assertPaints(frames: Frame[], cols: number, rows: number) {
  const painter = new Painter(cols, true);
  const plainly = frames.at(-1)!.map((line) => safeLine(line, true)).join("\r\n");
  assert.deepEqual(
    await screenAfter(frames.map((frame) => painter.paint(frame)).join(""), cols, rows),
    await screenAfter(plainly, cols, rows),
  );
}

Deno.test("after any frames, the screen shows the last as if it were printed whole", async () => {
  const piece = fc.constantFrom(..."ab  |é─漢", "e\u0301", "\x1b[31m", "\x1b[1;44m", "\x1b[0m");
  const line = fc.array(piece, { maxLength: 9 }).map((pieces) => pieces.join(""));
  // Each frame is new, or the one before with its rows moved left, as in a scrolling game.
  const change = fc.tuple(fc.boolean(), fc.array(line, { maxLength: 3 }));
  await fc.assert(
    fc.asyncProperty(fc.array(change, { minLength: 1, maxLength: 6 }), (changes) => {
      let frame: Frame = [];
      const frames = changes.map(([scroll, lines]) =>
        frame = scroll ? frame.map((row) => `${row.replace(/^[ab |é─漢]/, "")}|`) : lines
      );
      return assertPaints(frames, 30, 4);
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("plain rows that scroll, repeat and change at their ends are painted exactly", async () => {
  const cell = fc.constantFrom(..."  |O漢\x07");
  const change = fc.tuple(fc.nat(3), cell, cell, fc.boolean());
  await fc.assert(
    fc.asyncProperty(fc.array(change, { minLength: 1, maxLength: 8 }), (changes) => {
      let frame = Array(4).fill("O |  | ");
      const frames = changes.map(([odd, first, last, scroll]) =>
        frame = frame.map((row, i) => {
          const moved = scroll ? row.slice(1) + last : row;
          return i === odd ? first + moved.slice(1) : moved;
        })
      );
      return assertPaints([Array(4).fill("O |  | "), ...frames], 20, 5);
    }),
    { seed: 1, numRuns: 150 },
  );
});

Deno.test("a painter that has met very many colours still paints exactly", async () => {
  const frames = Array.from(
    { length: 12_000 },
    (_, i) => ["\x1b[31mkept", `\x1b[38;2;${i >> 8};${i & 255};0mx`],
  );
  await assertPaints([...frames, ["\x1b[31mkeep", "y"]], 10, 2);
});

Deno.test("frames with a layout are painted exactly, however their pieces move", async () => {
  const palette = { a: colour(1), b: colour(2) };
  const sprites = ["a", "ab", "b a", "aabba"].map((row) => sprite([row, "a"], palette));
  const item = fc.tuple(fc.nat(3), fc.integer({ min: -2, max: 14 }), fc.nat(2), fc.boolean());
  await fc.assert(
    fc.asyncProperty(fc.array(item, { maxLength: 6 }), fc.nat(2), (items, spare) => {
      const frames = [0, 1, 2].map((tick) => {
        const canvas = new Canvas(14, 1);
        for (const [i, x, speed, isOpaque] of items) {
          canvas.putSprite(sprites[i], x - speed * tick, 0, isOpaque);
        }
        const layout = canvas.layOut(0);
        return Object.assign([...layout.lines], { layout });
      });
      return assertPaints(frames, 14 + spare, 1);
    }),
    { seed: 1, numRuns: 300 },
  );
});

async function framesOf(game: typeof GAMES[number], steps: number) {
  const cursor = new Cursor(game, (await botSession(game, "best", 1, steps)).log);
  return Array.from(
    { length: cursor.log.steps },
    (_, i) => cursor.seek(i + 1).session.frame(undefined, undefined, false, {}),
  );
}

for (const game of GAMES) {
  Deno.test(`${game.id}'s frames are painted exactly`, async () => {
    const frames = await framesOf(game, 200);
    for (const count of [1, frames.length >> 1, frames.length]) {
      await assertPaints(frames.slice(0, count), 80, 24);
    }
  });
}

Deno.test("flappy repaints under 400 bytes a frame, and the same frame takes none", async () => {
  const frames = await framesOf(flappy, 1000), painter = new Painter(80, true);
  const bytes = new TextEncoder().encode(frames.map((frame) => painter.paint(frame)).join(""));
  assert.ok(bytes.length / frames.length < 400);
  assert.equal(painter.paint([...frames.at(-1)!]), "");
});

Deno.test("a line is cut at the window's edge, never inside a wide character", () => {
  assert.equal(new Painter(3, true).paint(["abcdef", "ab漢"]), "\x1b[1Habc\r\nab");
  assert.deepEqual(["abc", "\x1b[31m漢\x1b[0m", "e\u0301", "🐤"].map(widthOf), [3, 2, 1, 2]);
});

Deno.test("a cropped line keeps its colours, and closes them", () => {
  assert.equal(crop("abcdef", 3), "abc");
  assert.equal(crop("🐦 🌲", 4), "🐦 ");
  assert.equal(
    crop("a\x1b[42mb\x1b[0mc\x1b[1;31mdef", 4),
    "a\x1b[42mb\x1b[0mc\x1b[1;31md\x1b[m",
  );
});

Deno.test("a frame can set colours, and send no other control sequence", () => {
  const hostile = "\x1b[31ma\x1b]0;title\x07\x1b[2J\x9b2J\r\u202e";
  const shown = "a�]0;title��[2J�2J��";
  assert.equal(new Painter(80, true).paint([hostile]), `\x1b[1H\x1b[0;31m${shown}\x1b[m`);
  assert.equal(new Painter(80, false).paint([hostile]), `\x1b[1H${shown}`);
  assert.equal(safeLine(hostile, true), `\x1b[31m${shown}\x1b[m`);
  assert.equal(escapeControls(hostile), `�[31m${shown}`);
});
