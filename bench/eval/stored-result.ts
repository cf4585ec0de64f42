// Takes a game's result from a stored session, in place of playing it.

import { isDeepStrictEqual } from "node:util";
import type { Game } from "../../games/core/game.ts";
import { type Log, STEP_CAP } from "../../replays/session/log.ts";
import { restore } from "../../replays/session/restore.ts";
import type { GameResult, Plan } from "./plan.ts";

export type GameSetup = Pick<Plan, "options" | "maxSteps" | "reactionMs">;

/** Whether `log` can be a batch's game on `seed`. An imported session may have any id. */
export function isGameOf(log: Log, game: Game, setup: GameSetup, seed: number): boolean {
  return log.seed === seed && log.game === game.id && log.rules === game.rules &&
    isDeepStrictEqual(log.options, setup.options) &&
    (log.stopped === STEP_CAP ? log.steps === setup.maxSteps : log.steps <= setup.maxSteps);
}

/** Returns the result of a session that has been verified. */
export function storedResult(game: Game, log: Log): GameResult {
  const { id, seed, steps, ending, stopped, scores, error } = log;
  const score = log.score ?? restore(game, log).score;
  const failure = error?.source === "bot" && { seat: error.seat ?? 0, message: error.message };
  return {
    seed,
    steps,
    ending: ending ?? stopped!,
    score,
    scores,
    session: id,
    reused: true,
    ...failure && { failure, score: Math.min(0, score) },
    ...slipsIn(log),
  };
}

/** Counts each seat's refused answers, with the one that forfeited the game. */
export function slipsIn({ notes = [], error, seats }: Log): Pick<GameResult, "slips"> {
  const slips = seats?.map(() => 0) ?? [0];
  for (const [, { seat = 0, refused }] of notes) slips[seat] += refused?.length ?? 0;
  if (error?.source === "bot" && error.input !== null) slips[error.seat ?? 0]++;
  return slips.some((count) => count > 0) ? { slips } : {};
}
