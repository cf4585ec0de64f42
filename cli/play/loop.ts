// The terminal's outer loop: play a game, show the end screen, and do what the player chooses.

import type { Frame } from "../../games/core/frame.ts";
import type { Game } from "../../games/core/game.ts";
import { Cursor } from "../../replays/session/cursor.ts";
import type { Log } from "../../replays/session/log.ts";
import type { SessionLock } from "../../replays/store/sessions/locks.ts";
import { interrupted } from "../process/interrupt.ts";
import type { FrameSource } from "../terminal/frames.ts";
import type { Screen } from "../terminal/screen.ts";
import type { PlayFlags } from "./flags.ts";
import { playOnce } from "./play-once.ts";
import type { Lineup } from "./setup.ts";

/** A game that is set up, and ready to be played. */
export interface NextGame extends FrameSource {
  flags: PlayFlags;
  lineup: Lineup;
  /** The lock, if the session is already stored. `PlayUi.play` closes the lock and its `db`. */
  lock?: SessionLock;
  /** The game under its latest rules, if the session may use earlier ones. */
  latest?: Game;
  /** The session that is being raced. */
  ghost?: Log;
  /** A sentence to follow the score. */
  remark?: string;
  /** Warnings from the set-up. */
  warnings?: string[];
}

/** A game that a person has played to its end, with the content of its end screen. */
export interface EndedGame
  extends Pick<NextGame, "session" | "flags" | "lineup" | "latest" | "ghost"> {
  frame: Frame;
  /** The seat whose side the frame shows. */
  side?: number;
  /** The result, the rank and any warnings. */
  lines: string[];
}

/** The player's choice at an end screen: "watch", or a function that sets up the next game. */
export type EndAction = "watch" | (() => NextGame | undefined | Promise<NextGame | undefined>);

/** Plays games and shows end screens for the loop. FURY's menus have their own implementation. */
export interface PlayUi {
  /** Plays and records a game. Returns undefined if there is no end screen to show. */
  play(game: NextGame): Promise<EndedGame | undefined>;
  /** Returns the action that the player chooses, or undefined if they leave. */
  endScreen(ended: EndedGame): Promise<EndAction | undefined>;
  /** A screen that stays open between games. */
  screen?: Screen;
}

const DEFAULT_UI: PlayUi = {
  play: playOnce,
  // Imported only after a game, so that the first frame appears sooner.
  endScreen: async (ended) => (await import("./end-screen.ts")).showEndScreen(ended),
};

/** Plays `first`, if given, and then each game that the player chooses at an end screen. */
export async function playWithEndScreen(
  first: NextGame | undefined,
  ui = DEFAULT_UI,
): Promise<void> {
  for (let next = first; next;) {
    const ended: EndedGame | undefined = await ui.play(next);
    next = ended && await chooseNext(ended, ui);
  }
}

/** Shows the end screen, again after each replay, until the player starts a game or leaves. */
async function chooseNext(ended: EndedGame, ui: PlayUi): Promise<NextGame | undefined> {
  while (!interrupted.aborted) {
    const action = await ui.endScreen(ended);
    try {
      if (action !== "watch") return await action?.();
    } catch (error) {
      return (await import("./crash.ts")).keepSetUpCrash(error, ended.flags);
    }
    const { takeOver, watch } = await import("./watch.ts");
    const cursor = new Cursor(ended.session.game, ended.session.log);
    const { takesOver, side } = await watch(cursor, { seat: ended.side }, ui.screen);
    if (takesOver) return takeOver(cursor, ended.flags, side, ended.lineup);
  }
}
