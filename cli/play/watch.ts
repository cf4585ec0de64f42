// Watching a session at a terminal, and taking it over.

import { Playback } from "../../replays/play/playback.ts";
import { branch, type Cursor } from "../../replays/session/cursor.ts";
import { TerminalDisplay } from "../terminal/display.ts";
import { Screen } from "../terminal/screen.ts";
import { branchSeats } from "./branch.ts";
import { useColoursOf } from "./catalog.ts";
import type { PlayFlags } from "./flags.ts";
import type { NextGame } from "./loop.ts";
import { choosePlayer, type Lineup } from "./setup.ts";

interface Watched {
  takesOver: boolean;
  /** The seat whose side the viewer saw last. */
  side: number | undefined;
}

/** Plays back from the cursor, which is left where the viewer stopped. */
export async function watch(
  cursor: Cursor,
  options: { speed?: number; seat?: number } = {},
  open?: Screen,
): Promise<Watched> {
  await useColoursOf(cursor);
  using own = open ? undefined : new Screen();
  const playback = new Playback(new TerminalDisplay(open ?? own!), cursor, options);
  return { takesOver: await playback.run(), side: playback.seat };
}

/** A branch that goes on from the cursor. `lineup` is the viewer, if they have logged in already. */
export async function takeOver(
  { session: { game }, log, step }: Cursor,
  flags: PlayFlags,
  side: number | undefined,
  lineup?: Lineup,
): Promise<NextGame | undefined> {
  if (log.seats) return branchSeats(game, { ...flags, seat: undefined }, log, step, side);
  lineup ??= await choosePlayer(game, flags);
  return { session: branch(game, log, step, lineup.who), flags, lineup };
}
