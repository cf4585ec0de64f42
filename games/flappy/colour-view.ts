// Flappy as pixel art, for a display with colour. It has as many lines as the plain frame, and each
// line is the same height in the game. The bird stands a few columns in, so rolls pass behind it.

import type { ColourOptions } from "../core/colour-render.ts";
import { type Frame, FRAME_COLUMNS, ink, NARROW_COLUMNS } from "../core/frame.ts";
import type { Run } from "../core/game.ts";
import type { FrameWithLayout } from "../core/layout.ts";
import { Canvas } from "./canvas.ts";
import { Flight } from "./flight.ts";
import { hasDefaultSkins } from "./options.ts";
import { cellOf, draw, Strip } from "./pixels.ts";
import * as art from "./sprites.ts";
import { type FlappyView, memoiseLast, secondsOf, titleFacts } from "./view.ts";

/** The first column of the bird, and of the ends of a roll that has just reached it. */
const BIRD_COLUMN = 3;
/** The columns that the bird and the space behind it add to a field, where there is room. */
const EXTRA_COLUMNS = 8;
/** A larger field fits no screen, and would be slow to draw. */
const MAX_CELLS = 30_000;
/** The ticks in which the clouds and the hills move by one column. */
const CLOUD_TICKS = 12, HILL_TICKS = 5;
/** The line of each cloud in turn, and the distance from one to the next. */
const CLOUD_LINES = [5, 8, 4, 7], CLOUD_SPACING = 29;
const SIGN_LINE = 6;

const scoreOf = memoiseLast((score: number, hasPlate: boolean) =>
  hasPlate ? art.scorePlate(score) : art.bareScore(score)
);
const groundOf = memoiseLast<number, void, Strip>((columns) =>
  art.ground(columns + art.GROUND_PERIOD)
);
const signOf = memoiseLast<boolean, void, Strip[]>(art.endSign);
const titleOf = memoiseLast((facts: string, score: string) => `${ink("dim", facts)}  ${score}`);
const scoreTextOf = memoiseLast((score: number, isOver: boolean) =>
  ink("bold", `Score ${score}`) + (isOver ? `  ${ink(["bold", "red"], "Game over!")}` : "")
);

/** Returns undefined if the player has skins of their own, or the run is another game's. */
export function renderInColour(
  view: FlappyView,
  flight: Run<FlappyView>,
  options: ColourOptions,
  narrow: boolean,
): Frame | undefined {
  if (!(flight instanceof Flight && hasDefaultSkins(view.skins))) return;
  const { width, height } = view;
  if (width * height > MAX_CELLS) return;
  const widest = narrow ? NARROW_COLUMNS : Math.max(width, FRAME_COLUMNS);
  const canvas = new Canvas(Math.min(width + EXTRA_COLUMNS, widest), height + 1);
  const { ticks, passedRoll } = flight;

  for (let i = view.rolls.length - 1; i >= 0; i--) putRoll(canvas, view, view.rolls[i]);
  if (passedRoll) putRoll(canvas, view, passedRoll);
  canvas.put(groundOf(canvas.columns), -(ticks % art.GROUND_PERIOD), height, height + 1);
  putCentred(canvas, scoreOf(view.score, !options.backdrop), 0, !options.backdrop);
  if (view.over) putCentred(canvas, signOf(options.isNewBest === true), SIGN_LINE, true);
  putBirds(canvas, view, options.ghost?.high);

  const score = scoreTextOf(view.score, view.over);
  const title = narrow
    ? `${score}  ${ink("dim", secondsOf(view))}`
    : titleOf(titleFacts(view), score);
  if (options.backdrop) {
    const lines = Array.from({ length: height + 1 }, (_, y) => {
      const cells = backdrop(canvas.columns, height, ticks, y);
      canvas.drawOver(cells, y);
      return new Strip(cells).text;
    });
    return [title, ...lines];
  }
  const layout = canvas.layOut(1);
  const frame: FrameWithLayout = [title, ...layout.lines];
  frame.layout = layout;
  return frame;
}

function putCentred(canvas: Canvas, strips: Strip[], y: number, isOpaque: boolean): void {
  canvas.putSprite(strips, canvas.columns - strips[0].width >> 1, y, isOpaque);
}

function putRoll(canvas: Canvas, view: FlappyView, { column, gap }: FlappyView["rolls"][0]): void {
  const { height, rollRange } = view;
  const x = BIRD_COLUMN + column;
  // The lines just above and below the gap. While its size is invalid, a roll is drawn without one.
  const above = height - gap - (rollRange ?? 0), below = height - gap + (rollRange ?? 0);
  canvas.put(art.ROLL_BODY, x + 1, 0, above - 1);
  canvas.putSprite(art.UPPER_END, x, above - 1);
  if (below < height) canvas.putSprite(art.LOWER_END, x, below);
  canvas.put(art.ROLL_BODY, x + 1, below + 2, height);
}

function putBirds(canvas: Canvas, view: FlappyView, ghostHigh: number | undefined): void {
  const { height } = view;
  function put(bird: art.BirdSprites, high: number, isFlapping: boolean): void {
    const sprite = isFlapping ? bird.flapping : bird.gliding;
    if (high > height) canvas.putSprite(bird.aboveTheTop, BIRD_COLUMN, 0);
    else canvas.putSprite(sprite, BIRD_COLUMN, height - high - 1);
  }
  if (ghostHigh !== undefined && ghostHigh > 0) put(art.GHOST, ghostHigh, false);
  if (!view.over) return put(art.BIRD, view.high, view.lifts > 0);
  // A bird that crashed into the floor, or above the field, is drawn in the nearest line.
  const high = Math.min(Math.max(view.high, 1), height);
  canvas.putSprite(art.CRASHED_BIRD, BIRD_COLUMN - 1, height - high - 1);
}

/** Returns the cells of line `y` of the sky, with its clouds and hills. */
function backdrop(columns: number, height: number, ticks: number, y: number): number[] {
  const sky = art.SKY[Math.floor(y / (height + 1) * art.SKY.length)];
  const hillsMoved = Math.floor(ticks / HILL_TICKS);
  const cells = Array.from({ length: columns }, (_, x) => {
    const hill = Number(art.HILLS[(x + hillsMoved) % art.HILLS.length]);
    const pixel = (level: number): number => level <= hill ? art.HILL_COLOUR : sky;
    return cellOf(pixel(2 * (height - y)), pixel(2 * (height - y) - 1));
  });
  const cloudsMoved = Math.floor(ticks / CLOUD_TICKS);
  const first = Math.floor(cloudsMoved / CLOUD_SPACING);
  for (let i = first; i <= first + columns / CLOUD_SPACING + 1; i++) {
    const strip = art.CLOUD[y - CLOUD_LINES[i % CLOUD_LINES.length]];
    if (strip) draw(cells, strip, i * CLOUD_SPACING + BIRD_COLUMN + 10 - cloudsMoved);
  }
  return cells;
}
