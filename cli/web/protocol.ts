// The data embedded in pages, and the socket messages between a page and the server. None of this
// is a public API: only reprise's own pages use it.

import type { Ask } from "../../games/core/ask.ts";
import type { Frame } from "../../games/core/frame.ts";
import type { Target } from "../../games/core/game.ts";
import type { End } from "../../replays/screen/picture.ts";
import type { InputRow, Log } from "../../replays/session/log.ts";
import type { GameContext } from "./game-context.ts";
import type { LobbyMessage, MatchQuery } from "./match-protocol.ts";
import type { ReplayPageData } from "./replay-protocol.ts";

/**
 * The JSON embedded in a page, which tells its script what to do. URLs are relative to the page.
 */
export type PageData =
  | { kind: "previews"; previews: Preview[] }
  | { kind: "play"; served: boolean; scores: string }
  /** A game with seats, on a server. */
  | { kind: "match" }
  | { kind: "lobby" }
  | ReplayPageData;

/** A few seconds of a game, for its card on the home page. Each frame lasts `ms`. */
export interface Preview {
  frames: Frame[];
  ms: number;
}

/**
 * The query parameters of a player's socket. The client adds `tab`, `again` and `narrow`, and
 * copies the others from the page's own URL.
 */
export interface SocketQuery extends MatchQuery {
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
  /** The seat to take in a take-over. */
  seat?: string;
}

/** The interval at which the server sends every socket an empty message, as a sign of life. */
export const HEARTBEAT_MS = 2000;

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
  /**
   * From a page that runs the game: the `stateDigest` of its copy at step `to`, or `PAGE_FAILED`.
   * It is absent while the page is further on. With it, a message may have no steps.
   */
  digest?: string;
}

/**
 * Says that the page's copy of the game has thrown. The message's last step is the fatal one, if a
 * step was. The server records a crash only if its own copy throws too.
 */
export const PAGE_FAILED = "failed";

/**
 * The server's first message on a socket, and its reply to each message from the page. It describes
 * only steps that are already in the database.
 */
export interface GameState {
  id: string;
  steps: number;
  /**
   * Present if the server runs the game. `ask` is null after the end, and in another seat's turn. A
   * narrow `frame` comes with the `wide` one, so that a phone can be turned with no new message.
   */
  picture?: { frame: Frame; wide?: Frame; ask: Ask | null; targets: readonly Target[] };
  /** Present only in the first message, and only if the page runs the game. */
  log?: Log;
  context: GameContext;
  refused?: string;
  /** Whether the server knows that the signal of the current timed shot is being shown. */
  isSignalled?: boolean;
  /** In a first message: whether an earlier page left a timed shot, which has counted as missed. */
  missedShot?: boolean;
  end?: End;
}

/** A page's message that is not an answer, such as a resignation. */
export interface Action {
  action: string;
}

/** The action with which a page says that it is about to show the signal of a timed shot. */
export const SIGNAL_ACTION = "signal";

/** Any message to a player. */
export type GameMessage = LobbyMessage | GameState;

/** A link that offers the player a way on. `href` is relative to the page. */
export interface Link {
  label: string;
  href: string;
  /** The name to save the linked file under, if it is a download. */
  download?: string;
}

/**
 * The last message on a socket that the server refuses. A close frame has too little room for it.
 */
export interface ClosingMessage {
  closing: string;
  links: Link[];
}

/**
 * The server's socket close codes. Each is sent with a reason to show to the player. A page
 * reconnects after `later`, but not after the other two.
 */
export const CLOSED = { elsewhere: 4001, refused: 4002, later: 4003 } as const;

/** The words that begin the standing of a session that has its player's best score. */
export const NEW_BEST = "New best!";
