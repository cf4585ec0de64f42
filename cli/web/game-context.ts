import { type Game, titleOf } from "../../games/core/game.ts";
import type { Summary } from "../../replays/session/log.ts";

/** Who is playing an open game, and what for. The server sends it with every state. */
export interface GameContext {
  /** The game's title, and the challenge and round that it is played for. */
  title: string;
  /** The name that the game is stored under. A guest has no city. */
  player: { name: string; city: string | null };
  /** The slug of the challenge that this game is a round of. */
  challenge?: string;
  /** A sentence that says when that challenge closes. */
  deadline?: string;
  /** The preset that has this game's options, if there is one. */
  preset?: string;
  /** Something that the player should know, which does not stop the game. */
  notice?: string;
}

/** Returns the heading of a game that is being played, unless it is for a challenge. */
export function playTitle(game: Game, { parentStep }: Summary): string {
  return titleOf(game) + (parentStep === null ? "" : `, taken over at step ${parentStep}`);
}
