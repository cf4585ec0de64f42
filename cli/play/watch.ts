// Watching a session at a terminal, and taking it over.

import { branch, type Cursor } from "../../replays/session/cursor.ts";
import { Playback } from "../../replays/play/playback.ts";
import type { Flags } from "../flags/parsers.ts";
import { keepColoursOf } from "../process/output.ts";
import { TerminalDisplay } from "../terminal/display.ts";
import { Screen } from "../terminal/screen.ts";
import { branchSeats } from "./branch.ts";
import { playWithEndScreen } from "./play-once.ts";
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
  keepColoursOf(cursor.log.options);
  using own = open ? undefined : new Screen();
  const playback = new Playback(new TerminalDisplay(open ?? own!), cursor, options);
  return { takesOver: await playback.run(), side: playback.seat };
}

/** Plays on from the cursor, as a branch. `lineup` is the viewer, if they have logged in already. */
export async function takeOver(
  { session: { game }, log, step }: Cursor,
  flags: Flags,
  side: number | undefined,
  lineup?: Lineup,
): Promise<void> {
  if (log.seats) return branchSeats(game, { ...flags, seat: undefined }, log, step, side);
  lineup ??= await choosePlayer(game, flags);
  await playWithEndScreen(branch(game, log, step, lineup.who), flags, lineup);
}
