import type { Game } from "../../games/core/game.ts";
import type { Log } from "../session/log.ts";
import { transitionsOf } from "../session/transitions.ts";
import { toJson } from "./json.ts";

/**
 * Yields a line of JSON for each step. Each line names its session, game and player, so that
 * several sessions can share a file.
 */
export function* writeTransitions(game: Game, log: Log): Generator<string> {
  for (const transition of transitionsOf(game, log)) {
    const { player } = log.seats?.[transition.ask.seat!] ?? log;
    yield `${toJson({ session: log.id, game: log.game, player, ...transition })}\n`;
  }
}
