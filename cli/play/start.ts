import { type Game, hasSeats } from "../../games/game.ts";
import type { Session } from "../../replays/session.ts";
import { type Flags, requireSeats } from "../flags.ts";
import { conduct } from "./conduct.ts";
import { type Lineup, newSession, seatPlayer } from "./setup.ts";

/**
 * Plays the game that the flags ask for: a stored one, or else a new one, which `begin` may set up
 * and conduct in its own way. Returns it, unless the player left before it began.
 */
export async function start(
  game: Game,
  flags: Flags,
  begin = async (lineup: Lineup): Promise<Session> => {
    const session = newSession(game, flags, lineup);
    await conduct(session, flags, lineup);
    return session;
  },
): Promise<Session | undefined> {
  if (flags.seat) requireSeats(game);
  if (flags.continue || flags.challenge) return (await import("./go-on.ts")).goOn(game, flags);
  const lineup = hasSeats(game)
    ? await (await import("./seats.ts")).newLineup(game, flags)
    : await seatPlayer(game, flags);
  return lineup && begin(lineup);
}
