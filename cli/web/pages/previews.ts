// Makes the home page's previews, from games that a bot plays.

import { stripVTControlCharacters } from "node:util";
import { builtInBots, random } from "../../../games/core/bot.ts";
import type { Frame } from "../../../games/core/frame.ts";
import type { Game } from "../../../games/core/game.ts";
import { BotDriver } from "../../../replays/play/bot.ts";
import { playOn } from "../../../replays/play/loop.ts";
import { defaultOpponent } from "../../../replays/play/opponent.ts";
import { frameOf } from "../../../replays/screen/picture.ts";
import { Cursor } from "../../../replays/session/cursor.ts";
import { SessionEngine } from "../../../replays/session/engine.ts";
import { isBuiltIn } from "../../../replays/session/find-game.ts";
import type { Preview } from "../protocol.ts";

const PLAYED_STEPS = 200;
/** A picture that moves for 5 seconds would need a button to stop it (WCAG 2.2.2). */
const LENGTH_MS = 4000;
const ANSWER_MS = 650;
/** A faster game skips ticks, which keeps the page small. */
const MIN_FRAME_MS = 100;
/** A game with large frames gets fewer of them. */
const MAX_CHARACTERS = 80_000;
/** A frame of a game of prompts loses the paragraphs below this line, so that it can be larger. */
const MAX_LINES = 17;

const previews = new Map<Game, Promise<Preview>>();

/** Returns frames that lead up to the middle of a game, or none if the game throws. */
export function previewOf(game: Game): Promise<Preview> {
  if (!previews.has(game)) {
    previews.set(game, makePreview(game).catch(() => ({ frames: [], ms: 0 })));
  }
  return previews.get(game)!;
}

async function makePreview(game: Game): Promise<Preview> {
  const who = { origin: "bot", player: "Bot", city: null } as const;
  const seats = Array.from({ length: game.seats ?? 1 }, (_, i) => (
    { ...who, player: `Player ${i + 1}` }
  ));
  const played = new SessionEngine(game, { ...who, seats, seed: 1 });
  // A user's own bot may be slow or faulty and would block the page worker, so it is not used.
  const bot = isBuiltIn(game) ? builtInBots(game).get(defaultOpponent(game))! : random;
  // The steps before a crash still make a picture.
  await playOn(played, new BotDriver(played, bot), { maxSteps: PLAYED_STEPS }).catch(() => {});
  const last = Math.floor(played.steps * 0.6);
  const cursor = new Cursor(game, played.log).seek(last);
  const { ask } = cursor.session;
  function pictureAt(step: number, narrow: boolean): Frame {
    const frame = frameOf(cursor.seek(step).session, narrow);
    return ask.kind === "tick" ? [...frame] : topOf(frame);
  }
  const isNarrow = extentOf(pictureAt(last, true)) <= extentOf(pictureAt(last, false));
  const stepMs = ask.kind === "tick" ? ask.micros / 1000 : ANSWER_MS;
  const stride = Math.ceil(MIN_FRAME_MS / stepMs);
  const ms = stride * stepMs;
  const characters = pictureAt(last, isNarrow).join("").length;
  const earlier = Math.floor(Math.min(LENGTH_MS / ms, last / stride, MAX_CHARACTERS / characters));
  const steps = Array.from({ length: earlier + 1 }, (_, i) => last - (earlier - i) * stride);
  return { frames: steps.map((step) => pictureAt(step, isNarrow)), ms };
}

/** Returns the paragraphs that end by `MAX_LINES`, or the whole frame if they are too short. */
function topOf(frame: Frame): Frame {
  const end = frame.length > MAX_LINES ? frame.lastIndexOf("", MAX_LINES) : -1;
  return frame.slice(0, end > MAX_LINES / 3 ? end : undefined);
}

/** How much a frame must shrink to fit a card, which has room for 2.5 columns per line. */
function extentOf(frame: Frame): number {
  return Math.max(2.5 * frame.length, ...frame.map((row) => stripVTControlCharacters(row).length));
}
