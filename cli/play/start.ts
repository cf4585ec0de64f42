import type { Game } from "../../games/game.ts";
import type { Session } from "../../replays/session.ts";
import type { Flags } from "../flags.ts";
import { conduct } from "./conduct.ts";
import { chooseSeat, isLive, newSession, type Seat } from "./setup.ts";

/**
 * Plays the game that the flags ask for: a stored one, or else a new one, which `begin` may set up
 * and conduct in its own way. Returns it, unless the player left before it began.
 */
export async function start(
  game: Game,
  flags: Flags,
  begin = async (seat: Seat): Promise<Session> => {
    const session = newSession(game, flags, seat);
    await conduct(session, flags, seat);
    return session;
  },
): Promise<Session | undefined> {
  if (flags.continue || flags.challenge) return (await import("./go-on.ts")).goOn(game, flags);
  const seat = await seatPlayer(game, flags);
  return seat && begin(seat);
}

/** As `chooseSeat`, after any login that `--player` calls for. Nothing if the player leaves. */
export async function seatPlayer(game: Game, flags: Flags): Promise<Seat | undefined> {
  // A game that is not stored needs no database, unless it has a league to log in to.
  const mayLogIn = flags.player && isLive(flags) && (flags.record || game.league);
  return mayLogIn ? (await import("./login.ts")).namedSeat(game, flags) : chooseSeat(game, flags);
}
