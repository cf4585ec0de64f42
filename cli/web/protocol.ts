// The data embedded in pages, and the socket messages between a page and the server. None of this
// is a public API: only reprise's own pages use it.

import type { Ask } from "../../games/core/ask.ts";
import type { Frame } from "../../games/core/frame.ts";
import type { Target } from "../../games/core/game.ts";
import type { End } from "../../replays/screen/picture.ts";
import type { RenderedFrames } from "../../replays/screen/rendered-frames.ts";
import type { Seat } from "../../replays/session/header.ts";
import type { InputRow, Log, Summary } from "../../replays/session/log.ts";

/**
 * The JSON embedded in a page, which tells its script what to do. URLs are relative to the page.
 */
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
    /** The URL of the page that plays a take-over. Absent if take-overs run in this page. */
    play?: string;
    /** Whether to follow the session's new steps over a socket. */
    live: boolean;
  };

/** A session in the form that the replay viewer receives. */
export interface ReplayData {
  /**
   * The draws and checkpoints are left out, unless the session is unsealed and `rendered` is
   * present. Without `rendered`, the page recomputes them by running the game.
   */
  log: Log;
  /**
   * Frames rendered in advance. Present if the page cannot run the game or is not sent the seed.
   */
  rendered?: RenderedFrames;
  /** Whether the seed, the draws and the checkpoints are withheld. */
  sealed: boolean;
}

/** The message that a spectator receives when the session has new steps or has been decided. */
export interface SpectatorUpdate extends Pick<Summary, "steps" | "ending" | "score"> {
  inputs: InputRow[];
  /** A description of how the session ended. Present only in the last message. */
  over?: string;
  rendered?: RenderedFrames;
}

/**
 * The query parameters of a player's socket. The client adds `tab`, `again` and `narrow`, and
 * copies the others from the page's own URL.
 */
export interface SocketQuery {
  /** A random id for one load of the page. */
  tab: string;
  /** Set on a reconnection. Unlike a new page, a reconnection never takes over from another tab. */
  again?: string;
  narrow?: string;
  /** The id of the session to continue. */
  session?: string;
  /** Set to start a game even though the last one is unfinished. */
  new?: string;
  preset?: string;
  /** The id of a session to take over. `step` is the step to branch at. */
  from?: string;
  step?: string;
  /** In a game with seats: `anyone` for a quick match, or else `bot`. */
  with?: string;
  /** For a quick match: the `join` id, from the lobby's listing, of the waiting player to join. */
  join?: string;
  /** The secret of an invitation. Players who send the same secret are seated in the same match. */
  invite?: string;
  /** The id of a finished match to play again with the same players. */
  rematch?: string;
}

/** The most steps that one message may hold. */
export const MAX_BATCH = 500;

/**
 * A page's message: the inputs of the steps after `from`, up to and including `to`. An idle tick
 * has no row. Resending is safe, because the server skips steps that it has already played.
 */
export interface Answers {
  from: number;
  to: number;
  inputs: InputRow[];
  narrow?: boolean;
}

/**
 * The server's first message on a socket, and its reply to each message from the page. It describes
 * only steps that are already in the database.
 */
export interface GameState {
  id: string;
  steps: number;
  /**
   * Present if the server runs the game. `ask` is null after the end, and in another seat's turn.
   */
  picture?: { frame: Frame; ask: Ask | null; targets: readonly Target[] };
  /** Present only in the first message, and only if the page runs the game. */
  log?: Log;
  /** The slug of the challenge that this game is a round of. */
  challenge?: string;
  refused?: string;
  end?: End;
}

/** The extra fields of a {@link GameState} in a match. Every change is sent to all players. */
export interface MatchFields {
  seat: number;
  seats: Seat[];
  /** The seat whose turn it is. Absent once the match is decided. */
  turn?: number;
  /** The time left for this turn, if there is a clock. */
  leftMs?: number;
  /** Whether another player is waiting for a rematch. */
  rematch?: boolean;
}

/** Sent to a waiting player: how many players are missing, and whether no one else is waiting. */
export interface WaitStatus {
  missing: number;
  alone: boolean;
}

export type MatchState = GameState & MatchFields;

/** Any message to a player. `taken` is the id of a match in which the player has no seat. */
export type GameMessage = WaitStatus | { taken: string } | GameState;

/** The lobby's lists of waiting players and running matches, which are sent on every change. */
export interface LobbyListing {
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

/**
 * The server's socket close codes. Each is sent with a reason to show to the player. A page
 * reconnects after `later`, but not after the other two.
 */
export const CLOSED = { elsewhere: 4001, refused: 4002, later: 4003 } as const;
