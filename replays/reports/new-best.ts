import type { Game } from "../../games/core/game.ts";
import type { Summary } from "../session/log.ts";
import { highScores } from "../store/boards/scores.ts";
import type { Database } from "../store/db/database.ts";

/**
 * Whether a stored session has its player's best ranked score, and that is above zero. A tie goes
 * to the earlier session. A match or a league is not judged by one score, and so never has one.
 */
export function isNewBest(db: Database, game: Game, log: Summary): boolean {
  if (log.seats || game.league || !(log.score! > 0)) return false;
  const player = log.city === null ? log.player : { name: log.player, city: log.city };
  return highScores(db, log.game, { player, limit: 1 })[0]?.session === log.id;
}
