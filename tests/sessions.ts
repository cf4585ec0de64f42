import { builtInBots } from "../games/core/bot.ts";
import type { Game } from "../games/core/game.ts";
import { randomInput } from "../games/core/legal.ts";
import { SeededRng } from "../games/core/rng.ts";
import { internalsOf, type Session } from "../replays/api/session.ts";
import { BotDriver } from "../replays/play/bot.ts";
import { playOn } from "../replays/play/loop.ts";
import { SessionEngine } from "../replays/session/engine.ts";

export function begin(game: Game, seed: number, options: unknown = {}) {
  return new SessionEngine(game, { origin: "bot", player: "tester", seed, options, epochMs: 0 });
}

/** The engine behind a session of the library, for a test that reads its log. */
export const engineOf = (session: Session) => internalsOf(session).engine;

export function randomSession(game: Game, seed: number, maxSteps = 1000) {
  return playRandomly(begin(game, seed), maxSteps);
}

/** Plays random legal inputs, which hang on the session's seed alone. */
export function playRandomly<S extends SessionEngine | Session>(session: S, maxSteps: number) {
  const rng = new SeededRng(session.seed);
  while (!session.outcome && session.steps < maxSteps) {
    session.answer(randomInput(session.ask, rng), rng.int("ms", 0, 3) || null);
  }
  return session;
}

/** A session played by a built-in bot. */
export async function botSession(game: Game, bot: string, seed: number, maxSteps = 1000) {
  const session = begin(game, seed);
  await playOn(session, new BotDriver(session, builtInBots(game).get(bot)!), { maxSteps });
  return session;
}
