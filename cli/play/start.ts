import { type Game, hasSeats } from "../../games/core/game.ts";
import { type Flags, requireSeats } from "../flags/parsers.ts";
import { playWithEndScreen } from "./play-once.ts";
import { type Lineup, newSession, seatPlayer } from "./setup.ts";

/**
 * Plays the game that the flags ask for: a stored one, or else a new one, which `begin` may set up
 * and conduct in its own way.
 */
export async function start(
  game: Game,
  flags: Flags,
  begin = (lineup: Lineup): Promise<void> =>
    playWithEndScreen(newSession(game, flags, lineup), flags, lineup),
): Promise<void> {
  if (flags.seat) requireSeats(game);
  if (flags.continue || flags.challenge) return (await import("./stored.ts")).goOn(game, flags);
  const lineup = hasSeats(game)
    ? await (await import("./seat-assigner.ts")).newLineup(game, flags)
    : await seatPlayer(game, flags);
  if (lineup) await begin(lineup);
}
