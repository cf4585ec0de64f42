// The socket messages of matches and the lobby. See protocol.ts.

import type { Seat } from "../../replays/session/header.ts";
import type { GameState } from "./protocol.ts";

/** The query parameters that choose a match. */
export interface MatchQuery {
  /** In a game with seats: `anyone` for a quick match, `friend` for an invitation, or `bot`. */
  with?: string;
  /** For a quick match: the `join` id, from the lobby's listing, of the waiting player to join. */
  join?: string;
  /** The secret of an invitation. Players who send the same secret are seated in the same match. */
  invite?: string;
  /** The id of a finished match to play again with the same players. */
  rematch?: string;
}

/** The extra fields of a {@link GameState} in a match. Every change is sent to all players. */
export interface MatchFields {
  /** The seat of the page that receives these fields. Absent for a spectator. */
  seat?: number;
  seats: Seat[];
  /** The seat whose turn it is. Absent once the match is decided. */
  turn?: number;
  /** The time left for this turn, if there is a clock. */
  leftMs?: number;
  /** The seats whose players have no page connected. */
  offline?: number[];
  /** Whether a seat has yet to move, so that a resignation or a timeout aborts the match. */
  canAbort?: boolean;
  /** Whether another player is waiting for a rematch. */
  rematch?: boolean;
}

/** The actions of a seated player. `abort` does nothing once every seat has moved. */
export const RESIGN_ACTION = "resign", ABORT_ACTION = "abort";
/** The action with which a waiting player begins the match, with bots in its empty seats. */
export const FILL_ACTION = "bots";

/** Sent to a waiting player, at first and on every change. */
export interface WaitStatus {
  title: string;
  preset?: string;
  /** The number of seats in the game. */
  seats: number;
  /** The number of people who must still come. */
  missing: number;
  /** The names of those who are waiting for this match. */
  present: string[];
  /** For a rematch: who has not accepted it, and whether they have left the last match's page. */
  awaited?: { name: string; hasLeft: boolean }[];
  /** For an invitation: whether this player made it. */
  isHost?: boolean;
  /** For a quick match: a player who is waiting on each of the game's other presets. */
  otherPresets?: { preset: string; join: string; who: string }[];
}

export type MatchState = GameState & MatchFields;

/**
 * A message to a player who has no seat yet. `taken` is the id of a match that is full, and
 * `invite` is the secret of the invitation that the page asked for.
 */
export type LobbyMessage = WaitStatus | { taken: string } | { invite: string };

interface ListedMatch {
  id: string;
  game: string;
  title: string;
  seats: Seat[];
}

/** The lobby's lists of waiting players and running matches, which are sent on every change. */
export interface LobbyListing {
  /** The running matches in which the visitor has a seat. They are not in `running`. */
  own: ListedMatch[];
  open: {
    game: string;
    title: string;
    preset?: string;
    join: string;
    who: Seat;
    rating?: number;
    provisional?: boolean;
    /** Whether it is the visitor who is waiting, in another tab. */
    isOwn: boolean;
  }[];
  running: ListedMatch[];
}
