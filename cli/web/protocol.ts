// What a page is given, and what it says to the server. All of it is private to our own pages.

import type { Ask } from "../../games/core/ask.ts";
import type { Frame } from "../../games/core/frame.ts";
import type { Target } from "../../games/core/game.ts";
import type { End } from "../../replays/screen/picture.ts";
import type { RenderedFrames } from "../../replays/screen/rendered-frames.ts";
import type { Seat } from "../../replays/session/header.ts";
import type { InputRow, Log, Summary } from "../../replays/session/log.ts";

/** What a page's script is to do. Addresses are relative to the page. */
export type PageData =
  | { kind: "previews"; frames: Frame[] }
  | { kind: "play"; served: boolean; scores: string }
  /** A game with seats, on a server. */
  | { kind: "match" }
  | { kind: "lobby" }
  | {
    kind: "replay";
    /** A {@link ReplayData} as JSON, gzipped, in base 64. */
    replay: string;
    /** Where a take-over is played, if not in this page. */
    play?: string;
    /** Whether to ask the server for further steps. */
    live: boolean;
  };

/** A session for the player in a page. */
export interface ReplayData {
  /** Without a rendered, its draws and checkpoints are left out, and the page makes them again. */
  log: Log;
  /** Present if the page cannot run the game, or is not told the seed. */
  rendered?: RenderedFrames;
  /** Whether the seed, the draws and the checkpoints are withheld. */
  sealed: boolean;
}

/** What a spectator is sent whenever the session has grown. */
export interface SpectatorUpdate extends Pick<Summary, "steps" | "ending" | "score"> {
  inputs: InputRow[];
  /** Set in the last message: words for how it has ended. */
  over?: string;
  rendered?: RenderedFrames;
}

/** The query of a player's socket. The page's own query has all but the first three. */
export interface Opening {
  /** Names one load of the page. */
  tab: string;
  /** Set when a dropped socket is opened again, which takes the game from no other tab. */
  again?: string;
  narrow?: string;
  /** The session to go on with. */
  session?: string;
  /** Set to start a game even though the last one is unfinished. */
  new?: string;
  preset?: string;
  /** A session to take over, and the step to do that at. */
  from?: string;
  step?: string;
  /** In a game with seats: `anyone` for a quick match, or else `bot`. */
  with?: string;
  /** The waiting player that a quick match is wanted with. */
  join?: string;
  /** The secret of an invitation. All who give the same one are seated together. */
  invite?: string;
  /** The match to play again, against the same people. */
  rematch?: string;
}

/** The most steps that one message may hold. */
export const MAX_BATCH = 500;

/**
 * The inputs of the steps after `from`, up to `to`. An idle tick has no row. The numbers make it
 * safe to send again, as steps that have been played are passed over.
 */
export interface Answers {
  from: number;
  to: number;
  inputs: InputRow[];
  narrow?: boolean;
}

/** The server's first message, and its reply to each of the page's. All of it is stored. */
export interface GameState {
  id: string;
  steps: number;
  /** For a game that the server runs. There is no ask once it is over. */
  picture?: { frame: Frame; ask: Ask | null; targets: readonly Target[] };
  /** For a game that the page runs, in the first message. */
  log?: Log;
  /** The slug of the challenge that this game is a round of. */
  challenge?: string;
  refused?: string;
  end?: End;
}

/** What a state has as well in a match. There, each player is sent it whenever it has changed. */
export interface MatchFields {
  seat: number;
  seats: Seat[];
  /** The seat that is to answer, until the match is decided. */
  turn?: number;
  /** The time left for this turn, if there is a clock. */
  leftMs?: number;
  /** Whether another player is waiting for a rematch. */
  rematch?: boolean;
}

/** How many more players a match takes, and whether this one is the first. */
export interface Wait {
  missing: number;
  alone: boolean;
}

export type MatchState = GameState & MatchFields;

/** A player is told to wait for a match, or that it began without them, or the state of their game. */
export type GameMessage = Wait | { taken: string } | GameState;

/** What the lobby's page is sent, whenever it has changed. */
export interface Listing {
  open: {
    game: string;
    title: string;
    preset?: string;
    join: string;
    who: Seat;
    rating?: number;
  }[];
  running: { id: string; title: string; seats: Seat[] }[];
}

/** Why the server closed a socket, beside a sentence for the player. A page retries only `later`. */
export const CLOSED = { elsewhere: 4001, refused: 4002, later: 4003 } as const;
