import type { Game } from "../../games/core/game.ts";
import type { Log } from "../session/log.ts";
import { transitionsOf } from "../session/transitions.ts";
import { toJson } from "./json.ts";

/**
 * Yields a line of JSON for each step. Each line names its session, game and player, so that
 * several sessions can share a file. With `hidesSeed`, each line's seed is null.
 */
export function* writeTransitions(game: Game, log: Log, hidesSeed = false): Generator<string> {
  for (const transition of transitionsOf(game, log)) {
    const { player } = log.seats?.[transition.ask.seat!] ?? log;
    const seed = hidesSeed ? null : transition.seed;
    yield `${toJson({ session: log.id, game: log.game, player, ...transition, seed })}\n`;
  }
}
