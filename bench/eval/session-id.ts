import type { Game } from "../../games/core/game.ts";
import { digest } from "../../replays/session/digest.ts";
import type { Plan } from "./plan.ts";

/**
 * Returns the id of a recorded batch's session, given the identity of the bot in each seat. The id
 * is a hash of everything that determines the game, so any machine can tell whether that game has
 * been played.
 */
export function sessionId(
  game: Pick<Game, "id" | "rules">,
  { options, maxSteps, reactionMs }: Pick<Plan, "options" | "maxSteps" | "reactionMs">,
  identities: string[],
  seed: number,
): string {
  return digest(game.id, game.rules, options, ...identities, seed, maxSteps, reactionMs)
    .replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
}
