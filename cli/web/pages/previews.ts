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

const previews = new Map<Game, Promise<Preview>>();

/** Returns frames that lead up to the middle of a game, or none if the game throws. */
export function previewOf(game: Game): Promise<Preview> {
  if (!previews.has(game)) {
    previews.set(game, makePreview(game).catch(() => ({ frames: [], ms: 0 })));
  }
  return previews.get(game)!;
}

async function makePreview(game: Game): Promise<Preview> {
  const played = new SessionEngine(game, { origin: "bot", player: "preview", seed: 1 });
  // A user's own bot may be slow or faulty and would block the page worker, so it is not used.
  const bot = isBuiltIn(game) ? builtInBots(game).get(defaultOpponent(game))! : random;
  // The steps before a crash still make a picture.
  await playOn(played, new BotDriver(played, bot), { maxSteps: PLAYED_STEPS }).catch(() => {});
  const last = Math.floor(played.steps * 0.6);
  const cursor = new Cursor(game, played.log).seek(last);
  const { session, session: { ask } } = cursor;
  const isNarrow = extentOf(frameOf(session, true)) <= extentOf(frameOf(session, false));
  const stepMs = ask.kind === "tick" ? ask.micros / 1000 : ANSWER_MS;
  const stride = Math.ceil(MIN_FRAME_MS / stepMs);
  const ms = stride * stepMs;
  const characters = frameOf(session, isNarrow).join("").length;
  const earlier = Math.floor(Math.min(LENGTH_MS / ms, last / stride, MAX_CHARACTERS / characters));
  const frames = Array.from(
    { length: earlier + 1 },
    (_, i) => [...frameOf(cursor.seek(last - (earlier - i) * stride).session, isNarrow)],
  );
  return { frames, ms };
}

/** How much a frame must shrink to fit a card, which has room for 2.5 columns per line. */
function extentOf(frame: Frame): number {
  return Math.max(2.5 * frame.length, ...frame.map((row) => stripVTControlCharacters(row).length));
}
