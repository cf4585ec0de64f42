import { type Game, hasSeats } from "../../games/core/game.ts";
import { requireSeats } from "../flags/parsers.ts";
import type { PlayFlags } from "./flags.ts";
import type { NextGame } from "./loop.ts";
import { choosePlayerWithLogin, type Lineup, newSession } from "./setup.ts";

/**
 * Sets up the game that the flags ask for: a stored session for `--continue` or `--challenge`, or
 * else a new one from `newGame`. Returns undefined if a player quits at the password prompt.
 */
export async function firstGame(
  game: Game,
  flags: PlayFlags,
  newGame = (lineup: Lineup): NextGame | Promise<NextGame> => (
    { session: newSession(game, flags, lineup), flags, lineup }
  ),
): Promise<NextGame | undefined> {
  if (flags.seat) requireSeats(game);
  if (flags.continue || flags.challenge) {
    return (await import("./stored.ts")).storedGameFromFlags(game, flags);
  }
  const lineup = hasSeats(game)
    ? await (await import("./seat-assigner.ts")).newLineup(game, flags)
    : await choosePlayerWithLogin(game, flags);
  try {
    return lineup && await newGame(lineup);
  } catch (error) {
    return (await import("./crash.ts")).keepSetUpCrash(error, flags);
  }
}
