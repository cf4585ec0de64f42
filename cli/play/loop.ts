// The loop at a terminal: play a game, show its end screen, and do what the player chooses next.

import type { Frame } from "../../games/core/frame.ts";
import type { Game } from "../../games/core/game.ts";
import { Cursor } from "../../replays/session/cursor.ts";
import type { SessionEngine } from "../../replays/session/engine.ts";
import type { Log } from "../../replays/session/log.ts";
import type { SessionLock } from "../../replays/store/sessions/locks.ts";
import { interrupted } from "../process/interrupt.ts";
import type { Screen } from "../terminal/screen.ts";
import type { PlayFlags } from "./flags.ts";
import { playOnce } from "./play-once.ts";
import type { Lineup } from "./setup.ts";

/** A game that is set up, and ready to be played. */
export interface NextGame {
  session: SessionEngine;
  flags: PlayFlags;
  lineup: Lineup;
  /** The lock of a session that is stored already. Whoever plays it closes both it and its `db`. */
  lock?: SessionLock;
  /** The game under today's rules, where the session may have earlier ones. */
  latest?: Game;
  /** The session that is being raced. */
  ghost?: Log;
  /** Draws the game, where there is more to show than its own frame. */
  frame?: () => Frame;
  /** A sentence to follow the score. */
  remark?: string;
  /** Warnings from the set-up. */
  warnings?: string[];
}

/** A game that a person has played to its end, and what the end screen says of it. */
export interface EndedGame
  extends Pick<NextGame, "session" | "flags" | "lineup" | "latest" | "ghost"> {
  frame: Frame;
  /** The seat whose side the frame shows. */
  side?: number;
  /** The result, the rank and any warnings. */
  lines: string[];
}

/** What a player chooses at an end screen: to watch the game, or a way to set up the next one. */
export type EndAction = "watch" | (() => NextGame | undefined | Promise<NextGame | undefined>);

/** How the loop's games and end screens look. A game that has menus of its own has its own. */
export interface PlayUi {
  /** Plays and records a game. Returns nothing if there is no end screen to show. */
  play(game: NextGame): Promise<EndedGame | undefined>;
  /** Returns nothing if the player leaves. */
  endScreen(ended: EndedGame): Promise<EndAction | undefined>;
  /** A screen that stays open between games. */
  screen?: Screen;
}

const USUAL_UI: PlayUi = {
  play: playOnce,
  // It is loaded only after a game, so that the first frame comes sooner.
  endScreen: async (ended) => (await import("./end-screen.ts")).showEndScreen(ended),
};

/** Plays `first`, if there is one, and then each game that the player goes on to. */
export async function playWithEndScreen(first: NextGame | undefined, ui = USUAL_UI): Promise<void> {
  for (let next = first; next;) {
    const ended: EndedGame | undefined = await ui.play(next);
    next = ended && await chooseNext(ended, ui);
  }
}

/** Shows the end screen, again after each replay, until the player starts a game or leaves. */
async function chooseNext(ended: EndedGame, ui: PlayUi): Promise<NextGame | undefined> {
  while (!interrupted.aborted) {
    const action = await ui.endScreen(ended);
    if (action !== "watch") return await action?.();
    const { takeOver, watch } = await import("./watch.ts");
    const cursor = new Cursor(ended.session.game, ended.session.log);
    const { takesOver, side } = await watch(cursor, { seat: ended.side }, ui.screen);
    if (takesOver) return takeOver(cursor, ended.flags, side, ended.lineup);
  }
}
