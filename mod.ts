/**
 * Terminal games that can be replayed, scripted and scored. Use this module to play a game step by
 * step, run a bot, store sessions, read them back and verify them, or write a game of your own. See
 * docs/authors/library.md.
 *
 * @example
 * ```ts
 * import { flappy, play } from "reprise";
 *
 * const session = play(flappy, { seed: 42 });
 * while (!session.outcome) session.answer(session.view().high < 9 ? "flap" : "wait");
 * console.log(session.outcome);
 * ```
 *
 * @module
 */

import type { Game } from "./games/core/game.ts";
import { oregon as oregonGame, type OregonView } from "./games/oregon/oregon.ts";

/**
 * The Oregon Trail: take a family and a wagon 2040 miles west in 1847. With the option
 * `hard_hunting`, a hunt in the mountains brings half the food.
 *
 * Its type is also that of a game with no options, for compatibility with code written against
 * release 0.1.0.
 */
export const oregon = oregonGame as
  & Game<Record<string, never>, OregonView>
  & Game<{ hard_hunting?: boolean }, OregonView>;

export { duel, type DuelOptions, type DuelView } from "./games/duel/duel.ts";
export { flappy } from "./games/flappy/flappy.ts";
export type { FlappyOptions } from "./games/flappy/options.ts";
export type { FlappyView } from "./games/flappy/view.ts";
export { fury, type FuryOptions, type FuryView } from "./games/fury/fury.ts";
export type { OregonView } from "./games/oregon/oregon.ts";

export type { Ask, Refusal } from "./games/core/ask.ts";
export { pick, shuffle } from "./games/core/chance.ts";
export type { GameDefinition } from "./games/core/definition.ts";
export { type Frame, type Ink, ink } from "./games/core/frame.ts";
export { fromGenerator, type Game, type Outcome, type Run, type World } from "./games/core/game.ts";
export type { Observation } from "./games/core/observation.ts";
export type { Rng } from "./games/core/rng.ts";

export { play } from "./replays/api/play.ts";
export { readRecording, verifyRecording, writeRecording } from "./replays/api/recordings.ts";
export type { Session } from "./replays/api/session.ts";
export { openStore, type SessionSummary, type Store } from "./replays/api/store.ts";
export type { Rating } from "./replays/store/boards/ratings.ts";
export type { HighScore, Standing } from "./replays/store/boards/scores.ts";
export type { SessionError, StepNotes } from "./replays/session/log.ts";
export type { Transition } from "./replays/session/transitions.ts";
export type { Mismatch } from "./replays/session/verify.ts";

export type { Bot, BotContext, BotWithNotes, EarlierStep } from "./games/core/bot.ts";
export { runBot } from "./replays/api/run-bot.ts";
