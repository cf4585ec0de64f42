// Opens the replay viewer at a terminal, and sets up a branch if the user takes over.

import { Playback, type PlaybackOptions } from "../../replays/play/playback.ts";
import { branch, type Cursor } from "../../replays/session/cursor.ts";
import { TerminalDisplay } from "../terminal/display.ts";
import { frameFor } from "../terminal/frames.ts";
import { Screen, screenStream } from "../terminal/screen.ts";
import { branchSeats } from "./branch.ts";
import { useColoursOf } from "./extras.ts";
import type { PlayFlags } from "./flags.ts";
import type { LiveSession } from "./follow.ts";
import type { NextGame } from "./loop.ts";
import { choosePlayer, type Lineup } from "./setup.ts";

interface WatchResult {
  takesOver: boolean;
  /** The seat whose side was shown last. */
  side: number | undefined;
}

/**
 * Replays from the cursor, and leaves the cursor where the replay stopped. Uses `screen` if given,
 * or else opens a screen for the replay.
 */
export async function watch(
  cursor: Cursor,
  { live, ...options }: Pick<PlaybackOptions, "speed" | "seat" | "stop"> & { live?: LiveSession } =
    {},
  screen?: Screen,
): Promise<WatchResult> {
  await useColoursOf(cursor);
  using newScreen = screen ? undefined : new Screen();
  const playback = new Playback(new TerminalDisplay(screen ?? newScreen!), cursor, {
    ...options,
    live: !!live,
    frame: (session, seat) => frameFor(screenStream!, { session }, seat),
  });
  using _following = live?.follow(playback);
  return { takesOver: await playback.run(), side: playback.seat };
}

/** Sets up a branch from the cursor's step. `lineup` is the user, if already logged in. */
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
